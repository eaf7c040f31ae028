import type { Timing } from '../platform/timing';
import type { Dial, Speech } from '../telnyx/commands';

export interface KeyAction {
  record?: string | undefined;
  say?: Speech | undefined;
  repeat?: boolean | undefined;
  optOut?: boolean | undefined;
  transfer?: string | undefined;
}

/** Everything that one call may say and do, with the contact's values filled in. */
export interface Script {
  ringSecs: number;
  timeLimitSecs: number;
  detection: Dial['detection'];
  message: Speech;
  /** Null when nothing is to be left on a machine. */
  voicemail: Speech | null;
  keys: Record<string, KeyAction>;
  /** Said once when no key was pressed. Without it, the message is played again. */
  reprompt?: Speech | undefined;
  /** Said when a transfer is not picked up. */
  transferFailed?: Speech | undefined;
}

/** The message is played at most this often, counting the re-prompt and repeats. */
export const ROUNDS = ['message', 'message_2', 'message_3'] as const;
export type Round = (typeof ROUNDS)[number];
export type SpeechStep = Round | 'voicemail' | 'reply' | 'transfer_failed';
export type Step = SpeechStep | 'dial' | 'transfer' | 'hangup' | 'hangup_transfer';
export const SPEECH_STEPS: readonly SpeechStep[] = [...ROUNDS, 'voicemail', 'reply', 'transfer_failed'];

export const KEY_WAIT_SECS = 5;
export const BEEP_WAIT_SECS = 30;
export const TRANSFER_RING_SECS = 30;
/** Telnyx refuses a shorter time limit. */
export const MIN_CALL_SECS = 60;
export const MAX_CALL_SECS = 600;

// Voices speak about 15 characters a second, and digits are read out as words. These bound a slow one.
const CHARS_PER_SEC = 9;
const EXTRA_CHARS_PER_DIGIT = 6;

/** The longest that a speech should take. */
export function speechSecs(speech: Speech | null | undefined): number {
  if (!speech) return 0;
  if (!('text' in speech)) return speech.secs;
  const digits = speech.text.replace(/\D/g, '').length;
  return Math.ceil((speech.text.length + digits * EXTRA_CHARS_PER_DIGIT) / CHARS_PER_SEC);
}

export const hasKeys = (script: Pick<Script, 'keys'>): boolean => Object.keys(script.keys).length > 0;

export function transferTargets({ keys }: Pick<Script, 'keys'>): string[] {
  return Object.values(keys).flatMap(({ transfer }) => transfer ?? []);
}

/** The time limit that fits the script's longest path. A conversation gets the most, as the limit cannot be raised later. */
export function timeLimitFor(script: Omit<Script, 'timeLimitSecs'>, timing: Timing): number {
  if (transferTargets(script).length > 0) return MAX_CALL_SECS;
  const actions = Object.values(script.keys);
  const round = Math.max(speechSecs(script.message), speechSecs(script.reprompt)) + KEY_WAIT_SECS;
  const rounds = actions.some(({ repeat }) => repeat) ? ROUNDS.length : hasKeys(script) ? 2 : 1;
  const toPerson = rounds * round + Math.max(0, ...actions.map(({ say }) => speechSecs(say)));
  const toMachine = script.voicemail ? BEEP_WAIT_SECS + speechSecs(script.voicemail) : 0;
  const slack = Math.ceil((timing.verdictMs + timing.marginMs) / timing.carrierSecondMs);
  return Math.min(MAX_CALL_SECS, Math.max(MIN_CALL_SECS, Math.max(toPerson, toMachine) + slack));
}

/** The shortest limit in which the message still plays once, to a person or a machine. The last of a balance buys no less. */
export function shortestLimitFor(script: Script, timing: Timing): number {
  return timeLimitFor({ ...script, keys: {}, reprompt: undefined }, timing);
}
