import { z } from 'zod';
import { parseUsd } from '../../platform/money';
import { getTenant } from '../../tenants/tenants';
import { actingTenant, type Call } from '../route';

const MAX_AMOUNT = 1_000_000_000_000;

/** Dollars as a decimal string, read into micro-dollars. */
export const amount = z
  .string('must be a string of dollars, like "20.00"')
  .transform(parseUsd)
  .pipe(
    z
      .number('must be dollars with at most six decimals, like "20.00"')
      .refine((micros) => Math.abs(micros) <= MAX_AMOUNT, 'must be at most 1000000'),
  );

export const oneLine = (most: number): z.ZodString =>
  z
    .string()
    .trim()
    .min(1, 'must not be empty')
    .max(most)
    .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), 'must be one line of text');

/** A day means its midnight in UTC. */
export const dayOrTime = z
  .union([z.iso.date(), z.iso.datetime({ offset: true })], 'must be like 2027-01-31 or 2027-01-31T09:00:00Z')
  .transform((text) => new Date(text));

/** The tenant in the path, which exists and which the key may see. */
export async function tenantIn({ context, key, param }: Call<unknown, unknown>): Promise<string> {
  return (await getTenant(context.db, actingTenant(key, param('id')))).id;
}
