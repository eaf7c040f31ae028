import { priceOf, type Tariff } from './pricing';
import type { Micros } from '../platform/money';
import type { HangupCause } from '../telnyx/call-events';
import { choiceOf } from './choice';
import { type Facts, type Leg, mayHaveRun } from './facts';
import type { CallOutcome } from './outcomes';
import { ROUNDS, type Script, SPEECH_STEPS } from './script';

/** What a call came to, by what is known now. */
export interface Result {
  /** False only if no phone can have rung. Such a call costs no attempt. */
  placed: boolean;
  outcome: CallOutcome;
  reason: string | null;
  key: string | null;
  answer: string | null;
  talkSecs: number;
  price: Micros;
  /** Events that should exist are missing, so all of this may yet change. */
  provisional: boolean;
}

type Verdict = [CallOutcome, (string | null)?];

const UNANSWERED: Partial<Record<HangupCause, CallOutcome>> = {
  busy: 'busy',
  rejected: 'rejected',
  invalid_number: 'invalid_number',
  no_answer: 'no_answer',
  failed: 'failed',
};

export function resultOf(facts: Facts, script: Script, tariff: Tariff): Result {
  const { main, transfer } = facts;
  const placed = main.placed !== 'no';
  const [outcome, reason = null] = !placed
    ? notPlaced(facts)
    : main.answered
      ? answered(facts, script)
      : unanswered(facts, script);
  const chosen = choiceOf(facts, script);
  const optOut = facts.keys.find(({ digit }) => script.keys[digit]?.optOut);
  const secsOf = (leg: Leg): number | undefined =>
    leg.talk ? Math.min(script.timeLimitSecs, Math.ceil((leg.talk.to - leg.talk.from) / 1000)) : undefined;
  const [talkSecs, transferSecs, to] = [
    secsOf(main),
    secsOf(transfer),
    script.forward ?? chosen?.action.transfer,
  ];
  return {
    placed,
    outcome,
    reason,
    key: (chosen ?? optOut ?? facts.keys[0])?.digit ?? null,
    answer: chosen?.action.record ?? null,
    talkSecs: talkSecs ?? 0,
    price: priceOf(tariff, {
      talkSecs,
      transfer: to && transferSecs !== undefined ? { to, talkSecs: transferSecs } : undefined,
    }),
    provisional: placed && eventsAreMissing(facts, script),
  };
}

function notPlaced({ commands: { dial }, main: { findings } }: Facts): Verdict {
  if (!dial) return ['cancelled', (findings.stopped ?? findings.withdrawn)?.detail];
  if (findings.no_trace) return ['cancelled', 'the carrier has no record of the dial'];
  if (dial.result === 'invalid_number') return ['invalid_number', dial.error];
  return [dial.result === 'refused' ? 'failed' : 'cancelled', `dial refused: ${dial.error}`];
}

function unanswered({ main: { hangup, findings } }: Facts, script: Script): Verdict {
  if (script.inbound && findings.withdrawn) return ['rejected', findings.withdrawn.detail];
  const outcome = hangup && UNANSWERED[hangup.cause];
  if (!outcome) return ['unknown', 'the carrier has not said whether it was answered'];
  if (outcome === 'no_answer' && findings.stopped) return ['cancelled', findings.stopped.detail];
  return [outcome, outcome === 'failed' ? hangup.detail : null];
}

function answered(facts: Facts, script: Script): Verdict {
  const { keys, answerer, speeches, commands, transfer } = facts;
  if (keys.some(({ digit }) => script.keys[digit]?.optOut)) return ['opted_out'];
  if (transfer.answered) return ['delivered', 'transferred'];
  if (keys.length > 0)
    return ['delivered', choiceOf(facts, script)?.action.transfer && 'the transfer did not connect'];
  const machine = answerer === 'machine' || answerer === 'fax';
  const step = commands.voicemail ? 'voicemail' : 'message';
  const [sent, end] = [commands[step], speeches[step]];
  if (end === 'completed') return [machine ? 'voicemail' : 'delivered'];
  if (end === 'failed') return ['failed', 'the audio could not be played'];
  if (mayHaveRun(sent)) {
    const cut = end === 'cut' || endedEarly(facts, script);
    // Neither a reply nor an event shows that any of it was left.
    if (cut && machine && !end && sent.result !== 'accepted' && !facts.begun.includes(step))
      return ['machine'];
    return cut ? ['partial'] : ['unknown', 'the carrier has not said whether the message played to its end'];
  }
  const refusal = commands[step];
  if (refusal && refusal.result !== 'ended') return ['failed', `${step} refused: ${refusal.error}`];
  return machine ? ['machine'] : ['partial', 'ended before the message began'];
}

/** The call did not last until we had given up waiting for the end of its speech. */
function endedEarly({ main: { hangup, findings }, commands, answerer }: Facts, script: Script): boolean {
  if (!hangup) return false;
  const brokenOff = findings.stopped !== undefined || (answerer === 'machine' && !script.voicemail);
  const byThem = !commands.hangup || hangup.byCallee !== Boolean(script.inbound);
  return byThem || hangup.cause === 'time_limit' || brokenOff;
}

function eventsAreMissing(facts: Facts, script: Script): boolean {
  if (script.inbound && facts.main.findings.withdrawn) return false;
  const legIsIncomplete = ({ placed, hangup, answered, answerLogged }: Leg): boolean =>
    placed !== 'no' && (!hangup || (!answerLogged && (answered || !UNANSWERED[hangup.cause])));
  if (legIsIncomplete(facts.main) || legIsIncomplete(facts.transfer)) return true;
  if (!facts.main.answered) return false;
  const asksForKeys = Object.keys(script.keys).length > 0;
  return (
    (script.detection !== 'none' && facts.answerer === null) ||
    SPEECH_STEPS.some((step) => mayHaveRun(facts.commands[step]) && !facts.speeches[step]) ||
    (asksForKeys &&
      ROUNDS.some((round) => mayHaveRun(facts.commands[round]) && !facts.gathered.includes(round)))
  );
}
