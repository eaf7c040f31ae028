import type { Context } from '../context';
import { firstRow, rows, type Tx } from '../platform/db';
import { Refusal } from '../platform/errors';
import type { Micros } from '../platform/money';

/** What the operator may set, by column. Null takes a setting away, and one that is absent stays as it is. */
export interface TenantSettings {
  max_channels?: number | null;
  callback_number?: string | null;
  low_balance?: Micros | null;
  monthly_alert?: Micros | null;
  retention_days?: number | null;
}

export async function insertTenant(tx: Tx, id: string, state: 'new' | 'active'): Promise<void> {
  const sql = 'INSERT INTO tenants (id, state) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING 1';
  if ((await rows(tx, sql, [id, state])).length > 0) return;
  const deleted = await firstRow(tx, 'SELECT FROM tenants WHERE id = $1 AND deleted', [id]);
  throw new Refusal(
    deleted
      ? `The records of a deleted tenant keep the name "${id}". Choose another.`
      : `There is already a tenant "${id}".`,
    'conflict',
  );
}

export async function writeSettings(tx: Tx, id: string, given: TenantSettings): Promise<void> {
  await rows(
    tx,
    `UPDATE tenants SET (max_channels, callback_number, low_balance, monthly_alert, retention_days) =
       (SELECT max_channels, callback_number, low_balance, monthly_alert, retention_days FROM jsonb_populate_record(tenants, $2))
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

/** It is no longer shown, its keys stop working, and its numbers are free. */
export async function closeTenant(tx: Tx, id: string): Promise<void> {
  await rows(
    tx,
    `WITH keys AS (DELETE FROM api_keys WHERE tenant_id = $1), numbers AS (DELETE FROM tenant_numbers WHERE tenant_id = $1)
     UPDATE tenants SET deleted = true, state = 'suspended', callback_number = NULL, retention_days = 1 WHERE id = $1`,
    [id],
  );
}

/** Fails if anything refers to it. */
export async function dropTenant(tx: Tx, id: string): Promise<void> {
  await rows(tx, 'DELETE FROM tenants WHERE id = $1', [id]);
}
