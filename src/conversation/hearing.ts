import type { Speech } from '../telnyx/commands';
import { type Facts, mayHaveRun } from './facts';
import { hasKeys, isRound, ROUNDS, type Script, type SpeechStep, VOICEMAILS } from './script';

// What the log shows of who heard a speech, and how much of it.

/** Four times as fast as any voice speaks. */
const IMPOSSIBLE_LETTERS_PER_SEC = 50;
/** The events of a shorter speech come too close together to tell anything by. */
const LEAST_TELLING_LETTERS = 50;

/** A step that listens for a key while it speaks. */
export const gathers = (script: Script, step: SpeechStep): boolean => isRound(step) && hasKeys(script);

const lettersIn = (speech: Speech | null | undefined): number =>
  speech && 'text' in speech
    ? (speech.text.replace(/<[^<>]*>/g, '').match(/[\p{L}\p{N}]/gu)?.length ?? 0)
    : 0;

const startOf = ({ spans, commands }: Facts, step: SpeechStep): number | undefined =>
  spans[step]?.from ?? commands[step]?.firstSentAt;

/** Telnyx has been seen to report a speech as completed in far less time than it takes to say. */
export function wasSkipped(facts: Facts, script: Script, step: SpeechStep): boolean {
  const { from, to } = facts.spans[step] ?? {};
  if (from === undefined || to === undefined || facts.speeches[step] !== 'completed') return false;
  if (wasInterrupted(facts, script, step)) return false;
  const letters = !isRound(step)
    ? lettersIn(script.voicemail)
    : Math.min(
        lettersIn(script.message),
        lettersIn((step !== 'message' && script.reprompt) || script.message),
      );
  const leastMs = (letters / IMPOSSIBLE_LETTERS_PER_SEC) * (script.carrierSecondMs ?? 0);
  return letters >= LEAST_TELLING_LETTERS && to - from < leastMs;
}

/** Telnyx has no status for a speech that a key or a stop of ours ended, so it may say `completed`. */
function wasInterrupted({ spans, commands, keys }: Facts, script: Script, step: SpeechStep): boolean {
  const endedAt = spans[step]?.to;
  const stop = commands[`stop_${step}`];
  if (mayHaveRun(stop) && stop.firstSentAt <= (endedAt ?? Infinity)) return true;
  return gathers(script, step) && keys.some((key) => key.step === step && key.at < (endedAt ?? 0));
}

export const playedWhole = (facts: Facts, script: Script, step: SpeechStep): boolean =>
  facts.speeches[step] === 'completed' &&
  !wasInterrupted(facts, script, step) &&
  !wasSkipped(facts, script, step);

export const failedToPlay = (facts: Facts, script: Script, step: SpeechStep): boolean =>
  facts.speeches[step] === 'failed' || wasSkipped(facts, script, step);

/** A reply or an event shows that some of it was played. */
export function wasBegun(facts: Facts, script: Script, step: SpeechStep): boolean {
  const shown =
    facts.commands[step]?.result === 'accepted' ||
    Boolean(facts.spans[step] ?? facts.speeches[step]) ||
    facts.keys.some((key) => key.step === step);
  return shown && !failedToPlay(facts, script, step);
}

/** It began while a machine was on the line, before a person picked up. */
export const precededPerson = (facts: Facts, step: SpeechStep): boolean =>
  (startOf(facts, step) ?? Infinity) < (facts.detection.pickedUpAt ?? 0);

export function beganAfterBeep(facts: Facts, step: SpeechStep): boolean {
  const { beep } = facts.detection;
  const sent = facts.commands[step];
  if (!beep || facts.speeches[step] === 'beep') return false;
  return (sent !== undefined && beep.seenAt <= sent.firstSentAt) || beep.at <= (startOf(facts, step) ?? 0);
}

/** The steps that give a mailbox something worth having. The message is one when the beep's event comes late. */
export const MAILBOX_STEPS = [...ROUNDS, ...VOICEMAILS];

export const mailboxHasMessage = (facts: Facts, script: Script): boolean =>
  MAILBOX_STEPS.some((step) => beganAfterBeep(facts, step) && playedWhole(facts, script, step));
