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
  /** How long the carrier's second is, by which a speech's length is judged. Scripts that 0.1.0 stored have none. */
  carrierSecondMs?: number;
  detection: Dial['detection'];
  message: Speech;
  /** Null when nothing is to be left on a machine. */
  voicemail: Speech | null;
  /** Tells a phone that screens its calls who is calling. */
  introduction?: Speech | undefined;
  keys: Record<string, KeyAction>;
  /** Said once when no key was pressed. Without it, the message is played again. */
  reprompt?: Speech | undefined;
  /** Said when a transfer is not picked up. */
  transferFailed?: Speech | undefined;
  /** The other party is calling us: the call is answered rather than dialed. */
  inbound?: boolean | undefined;
  /** Where the call is put through to at once. The message is then only for when nobody picks up. */
  forward?: string | undefined;
}

/** The message is played at most this often, counting the re-prompt and repeats. */
export const ROUNDS = ['message', 'message_2', 'message_3'] as const;
export type Round = (typeof ROUNDS)[number];
/** The voicemail is started again at most once. */
export const VOICEMAILS = ['voicemail', 'voicemail_2'] as const;
export const SPEECH_STEPS = [...ROUNDS, ...VOICEMAILS, 'introduction', 'reply', 'transfer_failed'] as const;
export type SpeechStep = (typeof SPEECH_STEPS)[number];
export type Step =
  SpeechStep | `stop_${SpeechStep}` | 'dial' | 'answer' | 'transfer' | 'hangup' | 'hangup_transfer';

export const isRound = (step: string | undefined): step is Round => ROUNDS.some((round) => round === step);

/** 0.1.0 named outcomes by other rules, and what it named stays as it is. */
export const isFromFirstRelease = (script: Script): boolean => script.carrierSecondMs === undefined;

export const KEY_WAIT_SECS = 5;
/** From a verdict of machine to the beep. */
export const BEEP_WAIT_SECS = 30;
/** A screening phone has been seen to show itself 31.5 s after the verdict. */
export const SCREENING_WAIT_SECS = 40;
/** From the answer until Telnyx has stopped listening for a verdict or a beep, in any mode. */
export const DETECTION_SECS = 40;
/** How much longer a person waits in silence for a premium verdict than for a standard one. */
export const PREMIUM_EXTRA_SECS = 3;
export const TRANSFER_RING_SECS = 30;
/** Telnyx refuses a shorter time limit. */
const MIN_CALL_SECS = 60;
/** The longest call that is not transferred. */
export const MAX_CALL_SECS = 600;
export const USUAL_TRANSFER_LIMIT_SECS = 3600;
export const MAX_AUDIO_SECS = 540;
/** For this long after a call, whoever rings back is told who called. */
export const CALLBACK_DAYS = 30;

// Voices speak about 15 characters a second, and digits are read out as words. These bound a slow one.
const CHARS_PER_SEC = 9;
const EXTRA_CHARS_PER_WORD_SIGN = 6;
const WORD_SIGNS = /[\d\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;
const SSML_BREAKS = /<break\s[^>]*?time\s*=\s*["'](\d+(?:\.\d+)?)(m?s)/g;

/** The longest that a speech should take. Markup counts as text, which leaves room for the slow speech it may ask for. */
export function speechSecs(speech: Speech | null | undefined): number {
  if (!speech) return 0;
  if (!('text' in speech)) return speech.secs;
  const chars = speech.text.length + (speech.text.match(WORD_SIGNS)?.length ?? 0) * EXTRA_CHARS_PER_WORD_SIGN;
  const pauses = [...speech.text.matchAll(SSML_BREAKS)].map(
    ([, length, unit]) => Number(length) / (unit === 'ms' ? 1000 : 1),
  );
  return Math.ceil(pauses.reduce((sum, secs) => sum + secs, chars / CHARS_PER_SEC));
}

export const hasKeys = (script: Pick<Script, 'keys'>): boolean => Object.keys(script.keys).length > 0;

/** Of a call's script, or of a campaign's definition. */
export function transferTargets({
  keys,
  forward,
}: Pick<Script, 'forward'> & { keys: Record<string, Pick<KeyAction, 'transfer'>> }): string[] {
  return Object.values(keys)
    .flatMap(({ transfer }) => transfer ?? [])
    .concat(forward ?? []);
}

type Draft = Omit<Script, 'timeLimitSecs'>;

function secsToPlay(script: Draft, rounds: number, timing: Timing): number {
  const round = Math.max(speechSecs(script.message), speechSecs(script.reprompt)) + KEY_WAIT_SECS;
  const toPerson =
    rounds * round + Math.max(0, ...Object.values(script.keys).map(({ say }) => speechSecs(say)));
  const toMachine = script.voicemail ? BEEP_WAIT_SECS + speechSecs(script.voicemail) : 0;
  return Math.ceil(
    Math.max(toPerson, toMachine) + (timing.verdictMs + timing.marginMs) / timing.carrierSecondMs,
  );
}

/** How long it takes to play the message once, to a person or a machine, and to answer a key. */
export const secsToPlayOnce = (script: Draft, timing: Timing): number => secsToPlay(script, 1, timing);

const asLimit = (secs: number): number => Math.min(MAX_CALL_SECS, Math.max(MIN_CALL_SECS, secs));

/** What a machine may add to the usual path: a slow verdict, a screening phone's two waits, and a second start. */
function detourSecs({ detection, voicemail }: Draft): number {
  const waits = { none: 0, standard: 0, premium: DETECTION_SECS, screening: 2 * SCREENING_WAIT_SECS };
  return waits[detection] + (detection === 'none' ? 0 : speechSecs(voicemail));
}

/** The time limit that fits the script's longest path, or a conversation, since a limit cannot be raised later. */
export function timeLimitFor(
  script: Draft,
  timing: Timing,
  transferLimitSecs = USUAL_TRANSFER_LIMIT_SECS,
): number {
  const repeats = Object.values(script.keys).some(({ repeat }) => repeat);
  const toPerson = secsToPlay(script, repeats ? ROUNDS.length : hasKeys(script) ? 2 : 1, timing);
  const secs = asLimit(Math.max(toPerson, secsToPlayOnce(script, timing) + detourSecs(script)));
  return transferTargets(script).length > 0 ? Math.max(secs, transferLimitSecs) : secs;
}

/** The shortest limit in which the message still plays once. The last of a balance buys no less. */
export function shortestLimitFor(script: Script, timing: Timing): number {
  return asLimit(secsToPlayOnce(script, timing));
}
