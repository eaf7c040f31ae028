import type { Action, Speech } from '../telnyx/commands';
import { type Facts, mayHaveRun } from './facts';
import { gathers } from './hearing';
import { dueAfter, type Move, resend, type Situation, waitUntil } from './moves';
import { KEY_WAIT_SECS, SPEECH_STEPS, type SpeechStep, speechSecs } from './script';
import { nameOfStep } from './story';

// One prompt at a time. Telnyx marks each event with the step of the latest command, so a prompt that is sent before
// the last one has ended would be given that one's end.

/** Says a speech and waits for its end. Undefined once it is over, was refused or has run out of time. */
export function say(situation: Situation, step: SpeechStep, speech: Speech): Move | undefined {
  return perform(situation, step, { do: 'say', speech }, speechSecs(speech));
}

/** The same, while listening for one of the script's keys. */
export function ask(situation: Situation, step: SpeechStep, speech: Speech): Move | undefined {
  const digits = Object.keys(situation.script.keys).join('');
  return perform(
    situation,
    step,
    { do: 'ask', speech, digits, waitSecs: KEY_WAIT_SECS },
    speechSecs(speech) + KEY_WAIT_SECS,
  );
}

function perform(situation: Situation, step: SpeechStep, action: Action, secs: number): Move | undefined {
  if (hasEnded(situation, step)) return undefined;
  const send: Move = { do: 'send', step, action };
  const sent = situation.facts.commands[step];
  if (!sent) return fallSilent(situation) ?? send;
  return (
    resend(situation, sent, send) ??
    (mayHaveRun(sent)
      ? waitUntil(situation, dueAfter(situation, sent, secs), `the end of ${nameOfStep(step)}`)
      : undefined)
  );
}

function hasEnded({ facts, script }: Situation, step: SpeechStep): boolean {
  const end = facts.speeches[step];
  return gathers(script, step) ? facts.gathered.includes(step) || end === 'failed' : end !== undefined;
}

function latestSpeech({ commands }: Facts): SpeechStep | undefined {
  const sentAt = (step: SpeechStep): number => commands[step]?.firstSentAt ?? 0;
  return SPEECH_STEPS.filter((step) => commands[step])
    .sort((a, b) => sentAt(a) - sentAt(b))
    .at(-1);
}

/** A key ends its gather, and the event that says so follows in a moment unless it is lost. */
export function awaitGatherEnd(situation: Situation): Move | undefined {
  const { facts, script, timing } = situation;
  const step = latestSpeech(facts);
  const key =
    step &&
    gathers(script, step) &&
    !hasEnded(situation, step) &&
    facts.keys.find((key) => key.step === step);
  return key
    ? waitUntil(situation, key.seenAt + timing.resendPauseMs, 'Telnyx to confirm the key')
    : undefined;
}

/** Stops what is being said, and gives its end a moment to come. Undefined once nothing is. */
export function fallSilent(situation: Situation): Move | undefined {
  const { facts, script, timing } = situation;
  const step = latestSpeech(facts);
  if (!step || !mayHaveRun(facts.commands[step]) || hasEnded(situation, step)) return undefined;
  const gathering = gathers(script, step);
  if (gathering && facts.keys.some((key) => key.step === step)) return awaitGatherEnd(situation);

  const stop: Move = { do: 'send', step: `stop_${step}`, action: { do: 'stop', gathering } };
  const sent = facts.commands[`stop_${step}`];
  if (!sent) return stop;
  return (
    resend(situation, sent, stop) ??
    waitUntil(situation, sent.lastSentAt + timing.resendPauseMs, `${nameOfStep(step)} to stop`)
  );
}
