import { clearAlert } from '../platform/alerts';
import { type Db, rows, type Tx } from '../platform/db';
import type { Settings } from '../platform/settings';

// The alerts themselves are raised by a trigger on wallets, in the transaction of the posting that causes them.

export async function storeAlertLevels(db: Db, settings: Settings): Promise<void> {
  await rows(
    db,
    'UPDATE alert_levels SET low_balance = $1, monthly_alert = $2 WHERE (low_balance, monthly_alert) <> ($1, $2)',
    [settings.RINGTRUE_LOW_BALANCE_USD, settings.RINGTRUE_MONTHLY_ALERT_USD],
  );
}

/** If the balance is no longer low, clears its alert, so that the next fall raises another. */
export async function rearmLowBalance(tx: Tx, tenantId: string): Promise<void> {
  const rearmed = await rows(
    tx,
    `UPDATE wallets SET low_alerted = false FROM tenants t, alert_levels a
     WHERE tenant_id = $1 AND t.id = $1 AND low_alerted AND balance >= coalesce(t.low_balance, a.low_balance)
     RETURNING 1`,
    [tenantId],
  );
  if (rearmed.length > 0) await clearAlert(tx, { kind: 'low_balance', subject: tenantId });
}
