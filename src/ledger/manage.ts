import type { Context } from '../context';
import { rearmLowBalance } from './alert-levels';
import { lockFunds } from './postings';
import { rows, transaction, type Tx } from '../platform/db';
import { Refusal } from '../platform/errors';
import type { Micros } from '../platform/money';
import { addNumbers } from '../tenants/numbers';

/** What the operator may set, by column. Null takes a setting away, and one that is absent stays as it is. */
export interface TenantSettings {
  max_channels?: number | null;
  callback_number?: string | null;
  low_balance?: Micros | null;
  monthly_alert?: Micros | null;
}

export async function createTenant(
  { db, settings }: Context,
  id: string,
  numbers: string[],
  given: TenantSettings,
): Promise<void> {
  await transaction(db, async (tx) => {
    const created = await rows(
      tx,
      `WITH tenant AS (INSERT INTO tenants (id, state) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING id)
       INSERT INTO wallets (tenant_id) SELECT id FROM tenant RETURNING 1`,
      [id, settings.RINGTRUE_ACTIVATION_USD > 0 ? 'new' : 'active'],
    );
    if (created.length === 0) throw new Refusal(`There is already a tenant "${id}".`, 'conflict');
    await addNumbers(tx, id, numbers);
    await writeSettings(tx, id, given);
  });
}

export async function updateTenant(context: Context, id: string, given: TenantSettings): Promise<void> {
  await transaction(context.db, async (tx) => {
    await lockFunds(tx, id);
    await writeSettings(tx, id, given);
    if (given.low_balance !== undefined) await rearmLowBalance(tx, id);
  });
  context.notices.publish();
}

export function assignNumbers({ db }: Context, id: string, numbers: string[]): Promise<void> {
  return transaction(db, (tx) => addNumbers(tx, id, numbers));
}

async function writeSettings(tx: Tx, id: string, given: TenantSettings): Promise<void> {
  await rows(
    tx,
    `UPDATE tenants SET (max_channels, callback_number, low_balance, monthly_alert) =
       (SELECT max_channels, callback_number, low_balance, monthly_alert FROM jsonb_populate_record(tenants, $2))
     WHERE id = $1`,
    [id, JSON.stringify(given)],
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

export async function resumeTenant(context: Context, id: string): Promise<void> {
  await rows(
    context.db,
    `UPDATE tenants SET state = CASE WHEN was_active THEN 'active' ELSE 'new' END WHERE id = $1 AND state = 'suspended'`,
    [id],
  );
}
