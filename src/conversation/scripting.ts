import { parsePhoneNumberFromString } from 'libphonenumber-js/max';
import { MAX_CALL_SECS, type Script, secsToPlayOnce, timeLimitFor } from './script';
import { durationMs } from '../platform/durations';
import { type Timing, timingAt } from '../platform/timing';
import type { Speech } from '../telnyx/commands';
import { type CallDefinition, MAX_TEXT_CHARS, textsIn, writtenIn } from './call-definition';
import { phraseOf, speechOf } from './speech';
import { localAudioOf, MAX_SPEECH_CHARS, type Prompt } from './prompts';
import { columnKey, fill, type Placeholder, placeholdersIn, type Values } from './template';
import { type ByLanguage, defaultLanguage, textFor, wordingFor, wordingsIn } from './wording';

// From a campaign's definition and one contact to the script of a call.

export function valuesOf(columns: string[], cells: string[]): Values {
  return (name) => cells[columns.findIndex((column) => columnKey(column) === name)] ?? '';
}

/** These are said to whoever is on the line, so they take nothing from the contact's row. */
const TO_ANYONE = ['phrases.callback', 'phrases.introduction'];

/** A campaign's name stands in for its `caller_name`. */
type Named = CallDefinition & { name?: string };

const placeholdersAmong = (said: Prompt[]): Placeholder[] =>
  said.filter((words) => typeof words === 'string').flatMap(placeholdersIn);

const everyWording = (written: ByLanguage<Prompt>): Prompt[] => wordingsIn(written).map(([, said]) => said);

/** The columns that a campaign takes from its contact file. With a row's values, only those of its language. */
export function placeholdersOf(definition: CallDefinition, values?: Values): Placeholder[] {
  const said = [...writtenIn(definition), ...textsIn(definition)]
    .filter(([field]) => !TO_ANYONE.includes(field))
    .flatMap(([, written]) =>
      values ? wordingFor<Prompt>(definition, written, values).words : everyWording(written),
    );
  const language = placeholdersIn(definition.language ?? '').map(({ name }) => ({ name, hasDefault: true }));
  return [...placeholdersAmong(said), ...language];
}

/** A column that this row's words need, and that it has left empty. */
export const lackingValue = (definition: CallDefinition, values: Values): string | undefined =>
  placeholdersOf(definition, values).find(({ name, hasDefault }) => !hasDefault && !values(name))?.name;

/** Unless told to, a message with values is not left, as it may be private; nor one with keys, as none can be pressed. */
function voicemailOf({ voicemail, message = '', keys }: CallDefinition): ByLanguage<Prompt> | false {
  const plain = Object.keys(keys).length === 0 && placeholdersAmong(everyWording(message)).length === 0;
  const chosen = voicemail ?? plain;
  return chosen === true ? message : chosen;
}

function draftScript(definition: Named, values: Values): Omit<Script, 'timeLimitSecs'> {
  const optional = (said: ByLanguage<Prompt> | false | undefined): Speech | undefined =>
    said ? speechOf(definition, said, values) : undefined;
  const { language } = wordingFor<Prompt>(definition, definition.message ?? '', values);
  const phrase = (name: Parameters<typeof phraseOf>[1], filling = values) =>
    phraseOf(definition, name, language, filling);
  const keys = Object.entries(definition.keys).map(([digit, { say, opt_out: optOut, ...action }]) => {
    const ends = !action.repeat && !action.transfer;
    return [
      digit,
      {
        ...action,
        optOut,
        say: optional(say) ?? (ends ? phrase(optOut ? 'opted_out' : 'recorded') : undefined),
      },
    ];
  });
  return {
    ringSecs: definition.ring_secs,
    detection: definition.detection,
    message: speechOf(definition, definition.message ?? '', values),
    voicemail: optional(voicemailOf(definition)) ?? null,
    introduction:
      definition.detection === 'screening'
        ? phrase('introduction', () => definition.caller_name ?? definition.name ?? '')
        : undefined,
    keys: Object.fromEntries(keys) as Script['keys'],
    reprompt: optional(definition.phrases.reprompt),
    transferFailed: Object.values(definition.keys).some(({ transfer }) => transfer)
      ? phrase('transfer_failed')
      : undefined,
  };
}

export function scriptFor(definition: Named, columns: string[], cells: string[], timing: Timing): Script {
  const script = draftScript(definition, valuesOf(columns, cells));
  const limit = definition.transfer_time_limit;
  const timeLimitSecs = timeLimitFor(script, timing, limit ? Math.ceil(durationMs(limit) / 1000) : undefined);
  return { ...script, timeLimitSecs, carrierSecondMs: timing.carrierSecondMs };
}

function problemWith(definition: CallDefinition, values: Values): string | undefined {
  for (const [field, written] of writtenIn(definition)) {
    const said = wordingFor(definition, written, values).words;
    if (localAudioOf(said)) return `the audio of ${field} is a local file that was never uploaded`;
    if (typeof said === 'string' && fill(said, values).length > MAX_SPEECH_CHARS)
      return `with its values, ${field} is longer than the ${MAX_SPEECH_CHARS} characters that Telnyx speaks`;
  }
  for (const [field, written] of textsIn(definition))
    if (textFor(definition, written, values).length > MAX_TEXT_CHARS)
      return `with its values, ${field} is longer than ${MAX_TEXT_CHARS} characters`;
  return secsToPlayOnce(draftScript(definition, values), timingAt(1)) > MAX_CALL_SECS
    ? `the message may take longer than the ${MAX_CALL_SECS / 60} minutes that a call can last`
    : undefined;
}

const languagesOf = (definition: CallDefinition): Set<string> =>
  new Set(
    [...writtenIn(definition), ...textsIn(definition)].flatMap(([, written]) =>
      wordingsIn<Prompt>(written).flatMap(([name]) => name ?? []),
    ),
  );

/** A length of value that fits whatever it holds, if there is one, and the columns that the values come from. */
function allowanceOf(definition: CallDefinition, columns: string[]) {
  const inEachLanguage = [defaultLanguage(definition), ...languagesOf(definition)].map((language) => ({
    ...definition,
    language,
  }));
  // A quote grows the most when it is escaped, and a digit takes the longest to say.
  const fits = (length: number): boolean =>
    inEachLanguage.every((one) =>
      ['', '"', '7'].every((worst) => !problemWith(one, () => worst.repeat(length))),
    );
  const names = new Set(placeholdersOf(definition).map(({ name }) => name));
  const used = columns.flatMap((column, index) => (names.has(columnKey(column)) ? index : []));
  return { columns, used, length: [400, 200, 100, 50, 25].find(fits) };
}

const allowances = new WeakMap<CallDefinition, ReturnType<typeof allowanceOf>>();

/** Why this contact's script cannot be played, if it cannot. Most rows cost only a look at the lengths of their values. */
export function scriptProblem(
  definition: CallDefinition,
  columns: string[],
  cells: string[],
): string | undefined {
  let allowance = allowances.get(definition);
  if (allowance?.columns !== columns)
    allowances.set(definition, (allowance = allowanceOf(definition, columns)));
  const { used, length } = allowance;
  if (length && used.every((index) => (cells[index]?.length ?? 0) <= length)) return undefined;
  return problemWith(definition, valuesOf(columns, cells));
}

/** The caller id that shares the contact's area code, else its country, if any does. A contact always gets the same one. */
export function callerIdFor(from: string[], phone: string): string {
  const country = `+${parsePhoneNumberFromString(phone)?.countryCallingCode}`;
  const area = phone.slice(0, country.length + (country === '+1' ? 3 : 2));
  const choices =
    [area, country]
      .map((prefix) => from.filter((id) => id.startsWith(prefix)))
      .find((ids) => ids.length > 0) ?? from;
  return choices[Number(phone.slice(-4)) % choices.length] as string;
}
