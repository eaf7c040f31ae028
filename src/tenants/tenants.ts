import { type Db, firstRow, rows } from '../platform/db';
import { Refusal } from '../platform/errors';

export const DEFAULT_TENANT = 'default';

export const TENANT_STATES = ['new', 'active', 'suspended'] as const;

export interface Tenant {
  id: string;
  prepaid: boolean;
  state: (typeof TENANT_STATES)[number];
  maxChannels: number | null;
}

export const noSuchTenant = (id: string): Refusal => new Refusal(`There is no tenant "${id}".`, 'not_found');

export async function getTenant(db: Db, id: string): Promise<Tenant> {
  const tenant = await firstRow<Tenant>(
    db,
    'SELECT id, prepaid, state, max_channels AS "maxChannels" FROM tenants WHERE id = $1 AND NOT deleted',
    [id],
  );
  if (!tenant) throw noSuchTenant(id);
  return tenant;
}

/** A tenant calls from its own numbers. The default tenant may also use any that nobody owns. */
export async function checkCallerIds(db: Db, tenantId: string, phones: string[]): Promise<void> {
  const [foreign] = await rows<{ phone: string }>(
    db,
    `SELECT phone FROM unnest($2::text[]) AS phone LEFT JOIN tenant_numbers USING (phone)
     WHERE coalesce(tenant_id, $3) <> $1`,
    [tenantId, phones, DEFAULT_TENANT],
  );
  if (foreign)
    throw new Refusal(`from: ${foreign.phone} is not a number of tenant "${tenantId}".`, 'forbidden');
}

export function retentionPeriods(db: Db): Promise<{ id: string; days: number }[]> {
  return rows(db, 'SELECT id, retention_days AS days FROM tenants WHERE retention_days IS NOT NULL');
}
