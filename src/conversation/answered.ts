import { choiceOf, meantKeys } from './choice';
import { isMachine } from './detection';
import { type Facts, mayHaveRun } from './facts';
import {
  beganAfterBeep,
  failedToPlay,
  MAILBOX_STEPS,
  mailboxHasMessage,
  playedWhole,
  precededPerson,
  wasBegun,
} from './hearing';
import type { CallOutcome } from './outcomes';
import { ROUNDS, type Script, type SpeechStep } from './script';

/** How a call finished: its outcome, and a reason if there is more to say. */
export type Finish = [CallOutcome, (string | null)?];

/** What came of a call that was answered. */
export function answered(facts: Facts, script: Script): Finish {
  if (facts.keys.some(({ digit }) => script.keys[digit]?.optOut)) return ['opted_out'];
  if (facts.transfer.answered) return ['delivered', 'The call was transferred.'];
  if (meantKeys(facts, script).length > 0)
    return ['delivered', choiceOf(facts, script)?.action.transfer && 'The transfer did not connect.'];
  return isMachine(facts.detection) ? byMachine(facts, script) : byPerson(facts, script);
}

function byPerson(facts: Facts, script: Script): Finish {
  const rounds = ROUNDS.filter((round) => !precededPerson(facts, round));
  if (rounds.some((round) => playedWhole(facts, script, round))) return ['delivered'];
  if (mailboxHasMessage(facts, script)) return ['voicemail'];
  // Someone who heard nothing was not reached, and `failed` is tried again.
  return (
    unfinished(facts, script, rounds) ??
    unplayable(facts, script, rounds) ??
    stopped(facts) ?? ['failed', 'The call was answered, and ended before the message began.']
  );
}

function byMachine(facts: Facts, script: Script): Finish {
  if (mailboxHasMessage(facts, script)) return ['voicemail'];
  const recorded = MAILBOX_STEPS.filter((step) => beganAfterBeep(facts, step));
  return (
    unplayable(facts, script, MAILBOX_STEPS) ??
    unfinished(facts, script, recorded) ?? ['machine', whyNothingWasLeft(facts, script)]
  );
}

function whyNothingWasLeft({ detection, commands }: Facts, script: Script): string {
  if (detection.answerer === 'fax') return 'A fax answered.';
  if (!script.voicemail) return 'The campaign has no voicemail to leave.';
  if (detection.beep) return 'The call ended before a voicemail could be left after the beep.';
  return commands.voicemail
    ? 'No beep was heard, so the voicemail may not have been recorded.'
    : 'The call ended before the beep.';
}

function stopped({ main: { findings } }: Facts): Finish | undefined {
  return findings.stopped && ['cancelled', findings.stopped.detail];
}

/** One of these steps was begun, and none is known to have played to its end. */
function unfinished(facts: Facts, script: Script, steps: SpeechStep[]): Finish | undefined {
  const step = steps.findLast((step) => wasBegun(facts, script, step));
  if (!step) return undefined;
  return facts.speeches[step] || endedEarly(facts, script)
    ? ['partial']
    : ['unknown', 'The carrier has not said whether the message played to its end.'];
}

function unplayable(facts: Facts, script: Script, steps: SpeechStep[]): Finish | undefined {
  if (steps.some((step) => failedToPlay(facts, script, step)))
    return ['failed', 'Telnyx could not play the message.'];
  const refused = steps.map((step) => facts.commands[step]).find((sent) => sent && !mayHaveRun(sent));
  return refused && refused.result !== 'ended'
    ? ['failed', `Telnyx refused to play the message (${refused.error}).`]
    : undefined;
}

/** The call did not last until we had given up waiting for the end of its speech. */
function endedEarly({ main: { hangup, findings }, commands, detection }: Facts, script: Script): boolean {
  if (!hangup) return false;
  const brokenOff = findings.stopped !== undefined || (isMachine(detection) && !script.voicemail);
  const byThem = !commands.hangup || hangup.byCallee !== Boolean(script.inbound);
  return byThem || hangup.cause === 'time_limit' || brokenOff;
}
