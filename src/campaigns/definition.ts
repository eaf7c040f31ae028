import { type CountryCode, isSupportedCountry } from 'libphonenumber-js/max';
import { z } from 'zod';
import { callDefinition } from './call-definition';
import { DURATION } from './durations';
import { WEEKDAYS } from './hours';

const duration = z.string().regex(DURATION, 'must be a time span like 90s, 10m, 2h or 1d');
const clock = z.string().regex(/^(([01]\d|2[0-3]):[0-5]\d|24:00)$/, 'must be a time of day like "09:30"');
const instant = z.iso.datetime({ offset: true });

const callingHours = z
  .strictObject({
    days: z.array(z.enum(WEEKDAYS)).min(1).default(['mon', 'tue', 'wed', 'thu', 'fri']),
    from: clock.default('10:00'),
    to: clock.default('17:00'),
    skip: z.array(z.iso.date()).max(400).default([]),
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

/** A campaign as its operator writes it, less the contact file. */
export const definitionSchema = z.strictObject({
  name: z.string().trim().min(1).max(200),
  reference: z.string().max(200).optional(),
  country: z.string().refine(isSupportedCountry, 'must be a two-letter country code like US').optional(),
  phone_column: z.string().optional(),

  ...callDefinition.shape,

  calling_hours: z.union([z.literal('any'), callingHours]).prefault({}),
  start_at: instant.optional(),
  end_at: instant.optional(),
  urgent: z.boolean().default(false),
  retry: retry.prefault({}),
  max_channels: z.int().min(1).max(100_000).optional(),
  dials_per_second: z.number().positive().optional(),
});

export type Definition = Omit<z.output<typeof definitionSchema>, 'country'> & { country?: CountryCode };
