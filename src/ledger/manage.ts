import type { Context } from '../context';
import { rearmLowBalance } from './alert-levels';
import { lockFunds } from './postings';
import { rows, transaction, type Tx } from '../platform/db';
import { insertTenant, type TenantSettings, writeSettings } from '../tenants/changes';
import { addNumbers } from '../tenants/numbers';

export async function createTenant(
  { db, settings }: Context,
  id: string,
  numbers: string[],
  given: TenantSettings,
): Promise<void> {
  await transaction(db, async (tx) => {
    await insertTenant(tx, id, settings.RINGTRUE_ACTIVATION_USD > 0 ? 'new' : 'active');
    await rows(tx, 'INSERT INTO wallets (tenant_id) VALUES ($1)', [id]);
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

export async function dropAccount(tx: Tx, id: string): Promise<void> {
  await rows(
    tx,
    'WITH prices AS (DELETE FROM rates WHERE tenant_id = $1) DELETE FROM wallets WHERE tenant_id = $1',
    [id],
  );
}
