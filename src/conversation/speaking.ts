import type { Action, Speech } from '../telnyx/commands';
import { type Facts, mayHaveRun } from './facts';
import type { Gather } from './graph';
import { gathers, hasEnded, nodesAt } from './hearing';
import { dueAfter, type Move, resend, type Situation, waitUntil } from './moves';
import { KEY_WAIT_SECS, speechSecs } from './script';
import { isSpeech, type Step, stopOf } from './step-names';
import { nameOfStep } from './story';

// One prompt at a time. Telnyx marks each event with the step of the latest command, so a prompt that is sent before
// the last one has ended would be given that one's end.

/** Says a speech and waits for its end. Undefined once it is over, was refused or has run out of time. */
export function say(situation: Situation, step: Step, speech: Speech): Move | undefined {
  return perform(situation, step, { do: 'say', speech }, speechSecs(speech));
}

/** The same, while listening for one of a node's keys, or for its digits. */
export function ask(situation: Situation, step: Step, speech: Speech, node: Gather): Move | undefined {
  const asking = { do: 'ask', speech, waitSecs: KEY_WAIT_SECS } as const;
  const secs = speechSecs(speech) + KEY_WAIT_SECS;
  if (node.do === 'ask')
    return perform(situation, step, { ...asking, digits: Object.keys(node.keys).join('') }, secs);
  const { length } = node;
  const endsBy = (situation.facts.typedAt[step] ?? Infinity) + typingMs(situation.timing);
  return perform(
    situation,
    step,
    { ...asking, digits: '0123456789#', length },
    secs + length.max * KEY_WAIT_SECS,
    endsBy,
  );
}

/** After a digit, the next one or the end of its gather comes within this time, unless it is lost. */
export const typingMs = ({ carrierSecondMs, resendPauseMs }: Situation['timing']): number =>
  KEY_WAIT_SECS * carrierSecondMs + 2 * resendPauseMs;

/** Waits in silence for any key. */
export function listen(situation: Situation, step: Step, secs: number): Move | undefined {
  const endsBy = (situation.facts.typedAt[step] ?? Infinity) + situation.timing.resendPauseMs;
  return perform(situation, step, { do: 'listen', secs }, secs, endsBy);
}

/** Sends a command that has no end to wait for. Undefined once it has been sent. */
export function sendOnce(situation: Situation, step: Step, action: Action): Move | undefined {
  const send: Move = { do: 'send', step, action };
  const sent = situation.facts.commands[step];
  return sent ? resend(situation, sent, send) : send;
}

function perform(
  situation: Situation,
  step: Step,
  action: Action,
  secs: number,
  endsBy = Infinity,
): Move | undefined {
  const { facts, script } = situation;
  if (hasEnded(facts, script, step)) return undefined;
  const sent = facts.commands[step];
  return (
    (sent ? undefined : fallSilent(situation)) ??
    sendOnce(situation, step, action) ??
    (mayHaveRun(sent)
      ? waitUntil(
          situation,
          Math.min(endsBy, dueAfter(situation, sent, secs)),
          `the end of ${nameOfStep(step)}`,
        )
      : undefined)
  );
}

const latestSpeech = ({ steps, commands }: Facts): Step | undefined =>
  steps.findLast((step) => isSpeech(step) && commands[step]);

/** A key ends its gather, and the event that says so follows in a moment unless it is lost. */
export function awaitGatherEnd(situation: Situation): Move | undefined {
  const { facts, script, timing } = situation;
  const step = latestSpeech(facts);
  const key =
    step &&
    gathers(script, step) &&
    !hasEnded(facts, script, step) &&
    facts.keys.find((key) => key.step === step);
  return key
    ? waitUntil(situation, key.seenAt + timing.resendPauseMs, 'Telnyx to confirm the key')
    : undefined;
}

/** Stops what is being said, and gives its end a moment to come. Undefined once nothing is. */
export function fallSilent(situation: Situation): Move | undefined {
  const { facts, script, timing } = situation;
  const step = latestSpeech(facts);
  if (!step || !mayHaveRun(facts.commands[step]) || hasEnded(facts, script, step)) return undefined;
  const gathering = gathers(script, step);
  const takesDigits = nodesAt(script, step).some((node) => 'length' in node);
  if (gathering && !takesDigits && facts.keys.some((key) => key.step === step))
    return awaitGatherEnd(situation);

  const stop = facts.commands[stopOf(step)];
  return (
    sendOnce(situation, stopOf(step), { do: 'stop', gathering }) ??
    (stop && waitUntil(situation, stop.lastSentAt + timing.resendPauseMs, `${nameOfStep(step)} to stop`))
  );
}
