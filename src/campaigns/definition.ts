import { type CountryCode, isSupportedCountry } from 'libphonenumber-js/max';
import { z } from 'zod';
import { isEncoding } from '../spreadsheets/csv';
import { zoneNamed } from '../spreadsheets/zones';
import { callDefinition } from '../conversation/call-definition';
import { flowMistakes } from '../conversation/flow-mistakes';
import { languageMistakes } from '../conversation/speech';
import { duration } from '../conversation/sequence-definition';
import { placeholdersIn, templateProblem } from '../conversation/template';
import { type WeeklyHours, WEEKDAYS } from '../permission/hours';
import type { Mistake } from '../platform/mistakes';
import { isMoment, needsZone } from './schedule';
import { sequenceMistakes } from './sequence-mistakes';

const text = (pattern: RegExp, mend: string): z.ZodString => z.string(mend).regex(pattern, mend);

const clock = text(
  /^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/,
  'must be a time of day like 09:30 or 17:00',
).overwrite((value) => value.padStart(5, '0'));
const MOMENT = 'must be a time like 17:00, tomorrow 09:00, +8h, 2027-03-01 17:00 or 2027-03-01T17:00:00Z';
const moment = z.string(MOMENT).refine(isMoment, MOMENT);
const country = z
  .string()
  .toUpperCase()
  .refine(isSupportedCountry, 'must be a two-letter country code like US or GB');

const SEND_AT =
  "must name the columns with each row's time, like '{{date}} {{time}}'; start_at gives one time for all";
const sendAt = z
  .string(SEND_AT)
  .max(200)
  .refine((template) => !templateProblem(template) && placeholdersIn(template).length > 0, SEND_AT);

const callingHours = z
  .strictObject({
    days: z.array(z.enum(WEEKDAYS)).min(1).default(['mon', 'tue', 'wed', 'thu', 'fri']),
    from: clock.default('10:00'),
    to: clock.default('17:00'),
    skip: z.array(z.iso.date('must be a date like 2027-12-24')).max(400).default([]),
  })
  .refine(({ from, to }) => from < to, '`from` must be earlier in the day than `to`');

const retry = z.strictObject({
  max_attempts: z.int().min(1).max(10).default(3),
  after: z
    .partialRecord(
      z.enum(['busy', 'no_answer', 'failed', 'machine', 'partial', 'rejected', 'unknown']),
      duration,
    )
    .default({ busy: '10m', no_answer: '1h', failed: '15m', machine: '2h' }),
});

const column = z.union([z.string().min(1).max(200), z.int().min(1)]);

/** How a contact file is read. */
export const listOptions = z.object({
  country: country.optional(),
  phone_column: column.optional(),
  encoding: z
    .string()
    .refine(isEncoding, 'must be an encoding like utf-8, windows-1252 or utf-16le')
    .optional(),
  sheet: z.string().min(1).max(200).optional(),
  include_hidden_rows: z.boolean().optional(),
});

export const LIST_FIELDS = [...Object.keys(listOptions.shape), 'id_column'];

export const maxChannels = z.int().min(1).max(100_000);
export const dialsPerSecond = z.number().min(0.001).max(10_000);

/** A campaign as its operator writes it, less the contact file. */
export const definitionSchema = z.strictObject({
  name: z.string().trim().min(1).max(200),
  reference: z.string().max(200).optional(),
  ...listOptions.shape,
  phone_column: z
    .union(
      [column, z.array(column).min(1).max(5)],
      "must be a column's name or position, or a list of up to 5, like [mobile, home]",
    )
    .optional(),
  id_column: z.string().min(1).max(200).optional().describe('The column with your own id for each row'),
  allow_countries: z.array(country).max(250).optional(),

  ...callDefinition.shape,

  calling_hours: z
    .union(
      [z.literal('any'), callingHours],
      'must be `any`, or like {days: [mon, tue], from: 10:00, to: 17:00}',
    )
    .prefault({}),
  timezone: z
    .string()
    .refine(zoneNamed, 'must be a time zone like America/New_York or Europe/Warsaw')
    .overwrite((name) => zoneNamed(name) ?? name)
    .optional(),
  start_at: moment.optional(),
  end_at: moment.optional(),
  send_at: sendAt
    .optional()
    .describe("A time for each row, like `{{date}} {{time}}`, at the person's location"),
  send_before: duration.optional().describe('How long before `send_at` to remind them'),
  urgent: z.boolean().default(false),
  retry: retry.prefault({}),
  max_channels: maxChannels.optional(),
  dials_per_second: dialsPerSecond.optional(),
});

export type Definition = Omit<z.output<typeof definitionSchema>, 'country'> & { country?: CountryCode };

/** What is wrong between the fields of a definition, each of which is right by itself. */
export function mistakesIn(definition: Definition): Mistake[] {
  const unzoned = (['start_at', 'end_at'] as const)
    .filter((field) => !definition.timezone && needsZone(definition[field] ?? ''))
    .map((field) => ({ path: [field], message: 'needs a `timezone`, such as America/New_York' }));
  const untimed =
    definition.send_before && !definition.send_at
      ? [{ path: ['send_before'], message: 'needs `send_at`' }]
      : [];
  return [
    ...sequenceMistakes(definition),
    ...flowMistakes(definition),
    ...unzoned,
    ...untimed,
    ...languageMistakes(definition),
  ];
}

export const hoursOf = ({ urgent, calling_hours }: Definition): WeeklyHours | 'any' =>
  urgent ? 'any' : calling_hours;
