import { type Db, rows } from '../platform/db';
import { DEFAULT_TENANT } from './tenants';

// The default tenant may call and text from any number that no tenant owns. Such a number is its own once it has
// used it, until a tenant is given it.

export async function noteCallerIds(db: Db, tenantId: string, phones: string[]): Promise<void> {
  if (tenantId !== DEFAULT_TENANT) return;
  await rows(
    db,
    'INSERT INTO default_caller_ids SELECT phone FROM unnest($1::text[]) AS phone ORDER BY phone ON CONFLICT DO NOTHING',
    [phones],
  );
}

/** A SQL expression: the tenant whose number this is, or null. The argument is a column name. */
export const tenantOfNumber = (phone: string): string =>
  `coalesce((SELECT tenant_id FROM tenant_numbers n WHERE n.phone = ${phone}),
     (SELECT '${DEFAULT_TENANT}' FROM default_caller_ids n WHERE n.phone = ${phone}))`;

/** Those of these numbers that are any tenant's. */
export async function ourNumbersAmong(db: Db, phones: string[]): Promise<Set<string>> {
  const ours = await rows<{ asked: string }>(
    db,
    `SELECT asked FROM unnest($1::text[]) AS asked WHERE ${tenantOfNumber('asked')} IS NOT NULL`,
    [phones],
  );
  return new Set(ours.map(({ asked }) => asked));
}
