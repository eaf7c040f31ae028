import { type Script, timeLimitFor } from '../calls/script';
import type { Timing } from '../platform/timing';
import type { Speech } from '../telnyx/commands';
import type { Prompt } from './call-definition';
import type { Definition } from './definition';
import { columnKey, fill, type Placeholder, placeholdersIn } from './template';

// From a campaign's definition and one contact to the script of a call.

export function placeholdersOf({ message, voicemail, keys, phrases }: Definition): Placeholder[] {
  return [
    message,
    voicemail,
    ...Object.values(keys).map(({ say }) => say),
    ...Object.values(phrases),
  ].flatMap((prompt) => (typeof prompt === 'string' ? placeholdersIn(prompt) : []));
}

/** A message with values may be private, and one with keys makes no sense on a machine. */
function voicemailOf({ voicemail, message, keys }: Definition): Prompt | false {
  const plain =
    Object.keys(keys).length === 0 && (typeof message !== 'string' || placeholdersIn(message).length === 0);
  return voicemail ?? (plain && message);
}

export function scriptFor(
  definition: Definition,
  columns: string[],
  cells: string[],
  timing: Timing,
): Script {
  const valueOf = (name: string): string =>
    cells[columns.findIndex((column) => columnKey(column) === name)] ?? '';
  const speech = (prompt: Prompt): Speech =>
    typeof prompt === 'string'
      ? { text: fill(prompt, valueOf), voice: definition.voice, ssml: false }
      : { audioUrl: prompt.audio, secs: prompt.secs };
  const optional = (prompt: Prompt | false | undefined): Speech | undefined =>
    prompt ? speech(prompt) : undefined;

  const { phrases } = definition;
  const keys = Object.entries(definition.keys).map(([digit, { say, opt_out: optOut, ...action }]) => [
    digit,
    { ...action, optOut, say: optional(say ?? (optOut && phrases.opted_out)) },
  ]);
  const script = {
    ringSecs: definition.ring_secs,
    detection: definition.detection,
    message: speech(definition.message),
    voicemail: optional(voicemailOf(definition)) ?? null,
    keys: Object.fromEntries(keys) as Script['keys'],
    reprompt: optional(phrases.reprompt),
    transferFailed: optional(
      Object.values(definition.keys).some(({ transfer }) => transfer) && phrases.transfer_failed,
    ),
  };
  return { ...script, timeLimitSecs: timeLimitFor(script, timing) };
}

/** The caller id that shares the contact's area code, if any does. The same contact always gets the same one. */
export function callerIdFor(from: string[], phone: string): string {
  const sharing = (digits: number): string[] =>
    from.filter((id) => id.slice(0, 1 + digits) === phone.slice(0, 1 + digits));
  const choices = [sharing(4), sharing(phone.startsWith('+1') ? 1 : 2)].find((ids) => ids.length > 0) ?? from;
  return choices[Number(phone.slice(-4)) % choices.length] as string;
}
