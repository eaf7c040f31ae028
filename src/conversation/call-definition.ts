import { parsePhoneNumberFromString } from 'libphonenumber-js/max';
import { z } from 'zod';
import { DURATION, durationMs } from '../platform/durations';
import { languageNamed, LANGUAGES } from './languages';
import { type Prompt, prompt, PROMPT_FORMS } from './prompts';
import { sequenceDefinition } from './sequence-definition';
import { placeholdersIn } from './template';
import { type ByLanguage, byLanguage, mapWordings, wordingsIn } from './wording';

export { MAX_TEXT_CHARS, textsIn } from './sequence-definition';

function asE164(value: unknown): unknown {
  // YAML reads an unquoted +12025550100 as a number. One of ten digits or fewer may never have had a plus.
  const typed = typeof value === 'number' && value >= 1e10 ? `+${value}` : value;
  const number =
    typeof typed === 'string' ? parsePhoneNumberFromString(typed, { extract: false }) : undefined;
  return number?.isValid() && !number.ext ? number.number : value;
}

const PHONE_FORM = 'must be in quotes, with + and the country code, like "+12025550100"';
export const e164 = z.preprocess(asE164, z.string(PHONE_FORM).regex(/^\+[1-9]\d{6,14}$/, PHONE_FORM));

const keyAction = z
  .strictObject(
    {
      record: z
        .preprocess(
          (value) => (typeof value === 'object' ? value : String(value)),
          z.string().min(1).max(100),
        )
        .optional(),
      say: prompt.optional(),
      repeat: z.boolean().optional(),
      opt_out: z.boolean().optional(),
      transfer: e164.optional(),
    },
    {
      error: ({ code }) =>
        code === 'invalid_type' ? 'must be like {record: confirmed} or {opt_out: true}' : undefined,
    },
  )
  .refine((action) => Object.values(action).some(Boolean), 'needs record, say, repeat, opt_out or transfer')
  .refine(
    ({ repeat, ...others }) => !repeat || !Object.values(others).some(Boolean),
    'a key that repeats the message can do nothing else',
  )
  .refine(({ opt_out, transfer }) => !(opt_out && transfer), 'a key cannot both opt out and transfer');

const phraseUsing = (names: string[], why: string) =>
  prompt.refine(
    (written) =>
      wordingsIn<Prompt>(written).every(
        ([, said]) =>
          typeof said !== 'string' || placeholdersIn(said).every(({ name }) => names.includes(name)),
      ),
    `can use only ${names.map((name) => `{{${name}}}`).join(' and ')}, since ${why}`,
  );

// Telnyx takes no limit outside this range.
const TIME_LIMIT = 'must be a time span from 1m to 4h, like 20m or 2h';
const timeLimit = z
  .string(TIME_LIMIT)
  .refine(
    (span) => DURATION.test(span) && durationMs(span) >= 60_000 && durationMs(span) <= 4 * 3_600_000,
    TIME_LIMIT,
  );

const LANGUAGE_FORM = `must be one of ${LANGUAGES.join(', ')}, or a column like '{{language|en}}'; for another, set voice and phrases instead`;
const FROM_COLUMN = /^\{\{[^{}|]*[^{}|\s][^{}|]*(?:\|([^{}]*))?\}\}$/;
const language = z.preprocess(
  (value) => (typeof value === 'string' && value.length < 100 && languageNamed(value)) || value,
  z.union(
    [
      z.enum(LANGUAGES),
      z
        .string()
        .max(250, { abort: true })
        .regex(FROM_COLUMN, { abort: true })
        .refine((column) => languageNamed(FROM_COLUMN.exec(column)?.[1] ?? 'en'), LANGUAGE_FORM),
    ],
    LANGUAGE_FORM,
  ),
);

const VOICE_FORM = 'a Telnyx voice, like AWS.Polly.Joanna-Neural';

/** The part of a campaign that says what happens on each call, and what is texted. */
export const callDefinition = z.strictObject({
  from: z.preprocess(
    (value) => (value === undefined ? value : [value].flat()),
    z.array(e164).min(1).max(100),
  ),
  caller_name: z.string().trim().min(1).max(200).optional(),
  message: prompt.optional(),
  voicemail: z.union([prompt, z.boolean()], `${PROMPT_FORMS}, or false`).optional(),
  keys: z
    .record(z.string().regex(/^[0-9*]$/), keyAction, {
      error: ({ code }) => (code === 'invalid_key' ? 'a key is one of 0 to 9, or "*"' : undefined),
    })
    .default({}),
  language: language.optional(),
  voice: byLanguage(z.string().max(200).regex(/^\S+$/, `must be ${VOICE_FORM}`), VOICE_FORM).optional(),
  phrases: z
    .strictObject({
      recorded: prompt.optional(),
      opted_out: prompt.optional(),
      transfer_failed: prompt.optional(),
      reprompt: prompt.optional(),
      callback: phraseUsing(['caller', 'key'], 'anyone may be calling from that phone').optional(),
      introduction: phraseUsing(['caller'], 'anyone may read it on the screen').optional(),
    })
    .default({}),
  detection: z
    .preprocess(
      (value) => (value === false ? 'none' : value),
      z.enum(['standard', 'premium', 'screening', 'none'], 'must be standard, premium, screening or none'),
    )
    .default('standard'),
  ring_secs: z.int().min(5).max(120).default(30),
  max_transfers: z.int().min(1).max(10_000).default(1),
  transfer_time_limit: timeLimit.optional(),
  ...sequenceDefinition.shape,
});

export type CallDefinition = z.output<typeof callDefinition>;

/** The channels that a campaign keeps free for its transfers while it has calls up. */
export function reservedChannels({
  keys,
  max_transfers,
}: Pick<CallDefinition, 'keys' | 'max_transfers'>): number {
  return Object.values(keys).some(({ transfer }) => transfer) ? max_transfers : 0;
}

function mapWritten<Whole extends CallDefinition>(
  definition: Whole,
  replace: (written: ByLanguage<Prompt>, field: string) => ByLanguage<Prompt>,
): Whole {
  const { message, voicemail, keys, phrases } = definition;
  const mapValues = <Value>(values: Record<string, Value>, change: (value: Value, name: string) => Value) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value, name)]));
  return {
    ...definition,
    ...(message && { message: replace(message, 'message') }),
    ...(voicemail && voicemail !== true && { voicemail: replace(voicemail, 'voicemail') }),
    keys: mapValues(keys, (action, digit) =>
      action.say ? { ...action, say: replace(action.say, `keys.${digit}.say`) } : action,
    ),
    phrases: mapValues(phrases, (said, name) => said && replace(said, `phrases.${name}`)),
  };
}

/** The definition with each of its prompts replaced. `field` is where the prompt stands in the file. */
export const mapPrompts = <Whole extends CallDefinition>(
  definition: Whole,
  replace: (said: Prompt, field: string) => Prompt,
): Whole => mapWritten(definition, (written, field) => mapWordings(written, field, replace));

/** All that the operator wrote to be said, by its field. A map by language is one entry. */
export function writtenIn(definition: CallDefinition): [field: string, written: ByLanguage<Prompt>][] {
  const found: [string, ByLanguage<Prompt>][] = [];
  mapWritten(definition, (written, field) => {
    found.push([field, written]);
    return written;
  });
  return found;
}

/** Every prompt in every language, by its field, such as `message.es`. */
export const promptsOf = (definition: CallDefinition): [field: string, said: Prompt][] =>
  writtenIn(definition).flatMap(([field, written]) =>
    wordingsIn(written).map(([name, said]): [string, Prompt] => [name ? `${field}.${name}` : field, said]),
  );
