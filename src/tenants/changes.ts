import type { Context } from '../context';
import { rows, type Tx } from '../platform/db';
import { Refusal } from '../platform/errors';
import type { Micros } from '../platform/money';

/** What the operator may set, by column. Null takes a setting away, and one that is absent stays as it is. */
export interface TenantSettings {
  max_channels?: number | null;
  callback_number?: string | null;
  low_balance?: Micros | null;
  monthly_alert?: Micros | null;
}

export async function insertTenant(tx: Tx, id: string, state: 'new' | 'active'): Promise<void> {
  const sql = 'INSERT INTO tenants (id, state) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING 1';
  if ((await rows(tx, sql, [id, state])).length === 0)
    throw new Refusal(`There is already a tenant "${id}".`, 'conflict');
}

export async function writeSettings(tx: Tx, id: string, given: TenantSettings): Promise<void> {
  await rows(
    tx,
    `UPDATE tenants SET (max_channels, callback_number, low_balance, monthly_alert) =
       (SELECT max_channels, callback_number, low_balance, monthly_alert FROM jsonb_populate_record(tenants, $2))
     WHERE id = $1`,
    [id, JSON.stringify(given)],
  );
}

/** A tenant that is suspended stays so, and becomes active when it is resumed. */
export async function activateTenant(tx: Tx, id: string): Promise<void> {
  await rows(
    tx,
    `UPDATE tenants SET was_active = true, state = CASE state WHEN 'new' THEN 'active' ELSE state END
     WHERE id = $1 AND state <> 'active' AND NOT was_active`,
    [id],
  );
}

/** Nothing more is admitted for it. Calls that are up go on, and inbound texts are still stored. */
export async function suspendTenant({ db }: Context, id: string): Promise<void> {
  await rows(
    db,
    `UPDATE tenants SET state = 'suspended', was_active = was_active OR state = 'active' WHERE id = $1`,
    [id],
  );
}

export async function resumeTenant({ db }: Context, id: string): Promise<void> {
  await rows(
    db,
    `UPDATE tenants SET state = CASE WHEN was_active THEN 'active' ELSE 'new' END WHERE id = $1 AND state = 'suspended'`,
    [id],
  );
}
