import type { Context } from '../context';
import { rearmLowBalance } from './alert-levels';
import { lockFunds, post } from './postings';
import { firstRow, oneRow, transaction, type Tx } from '../platform/db';
import { Refusal } from '../platform/errors';
import { formatUsd, type Micros } from '../platform/money';
import { activateTenant } from '../tenants/changes';
import { getTenant } from '../tenants/tenants';

export interface Funding {
  kind: 'top_up' | 'adjustment';
  /** Only an adjustment may be negative. */
  amount: Micros;
  /** Applied once for each tenant and kind, however often it is sent. */
  reference: string;
  reason?: string;
}

/** Moves money into or out of a tenant's balance. Returns false if it had been done before. */
export async function fund(context: Context, tenantId: string, funding: Funding): Promise<boolean> {
  const { kind, amount, reference, reason } = funding;
  const key = `${kind}:${tenantId}:${reference}`;
  return transaction(context.db, async (tx) => {
    const { available } = await lockFunds(tx, tenantId);
    if (await isRepeat(tx, key, funding)) return false;
    if (amount < 0 && available + amount < 0) {
      throw new Refusal(
        `Cannot take USD ${formatUsd(-amount)} from tenant "${tenantId}": only USD ${formatUsd(Math.max(0, available))} is not spent or held for calls.`,
        'conflict',
      );
    }
    await post(tx, [
      { key, tenantId, kind, debit: 'funding', credit: 'wallet', amount, subject: reference, reason },
    ]);
    await activate(tx, tenantId, context.settings.RINGTRUE_ACTIVATION_USD);
    await rearmLowBalance(tx, tenantId);
    return true;
  });
}

async function isRepeat(tx: Tx, key: string, { amount, reference }: Funding): Promise<boolean> {
  const earlier = await firstRow<{ amount: Micros }>(
    tx,
    `SELECT CASE WHEN credit = 'wallet' THEN amount ELSE -amount END AS amount FROM ledger_postings WHERE key = $1`,
    [key],
  );
  if (earlier && earlier.amount !== amount) {
    throw new Refusal(
      `Reference "${reference}" was used for USD ${formatUsd(earlier.amount)}, not USD ${formatUsd(amount)}. Use a new reference.`,
      'conflict',
    );
  }
  return earlier !== undefined;
}

/** Top-ups count in full, so that a text charged beforehand does not leave a tenant a cent short. */
async function activate(tx: Tx, tenantId: string, threshold: Micros): Promise<void> {
  if ((await getTenant(tx, tenantId)).state === 'active') return;
  const { total } = await oneRow<{ total: Micros | null }>(
    tx,
    `SELECT sum(amount) AS total FROM ledger_postings WHERE tenant_id = $1 AND kind = 'top_up'`,
    [tenantId],
  );
  if (total !== null && total >= threshold) await activateTenant(tx, tenantId);
}
