import { clearAlert, raiseAlert } from '../platform/alerts';
import { type Db, firstRow, rows, type Tx } from '../platform/db';
import type { Settings } from '../platform/settings';
import { notify } from '../notifications/notify';
import { randomId } from '../platform/ids';
import { formatUsd, type Micros } from '../platform/money';

/** The levels in the settings, kept where every posting can read them with its wallet. */
export async function storeAlertLevels(db: Db, settings: Settings): Promise<void> {
  await rows(
    db,
    'UPDATE alert_levels SET low_balance = $1, monthly_alert = $2 WHERE (low_balance, monthly_alert) <> ($1, $2)',
    [settings.RINGTRUE_LOW_BALANCE_USD, settings.RINGTRUE_MONTHLY_ALERT_USD],
  );
}

interface Crossing {
  balance: Micros;
  spend: Micros;
  month: string;
  low: Micros;
  monthly: Micros;
  fellLow: boolean;
  spentMuch: boolean;
  /** Its spend alert is an earlier month's. */
  newMonth: boolean;
}

/**
 * Runs in the transaction of a charge, which holds the wallet. Each alert goes out once: the low balance until funds
 * are added, and the spend until the month ends.
 */
export async function watchWallet(db: Db, tenantId: string): Promise<void> {
  const crossing = await firstRow<Crossing>(
    db,
    `UPDATE wallets SET low_alerted = low_alerted OR "fellLow",
       spend_alerted_in = CASE WHEN "spentMuch" THEN month WHEN NOT "newMonth" THEN spend_alerted_in END
     FROM (
       SELECT low, monthly, prepaid AND balance < low AND NOT low_alerted AS "fellLow",
         monthly > 0 AND month_spend >= monthly * 0.9 AND spend_alerted_in IS DISTINCT FROM month AS "spentMuch",
         coalesce(spend_alerted_in <> month, false) AS "newMonth"
       FROM wallets JOIN tenants t ON id = tenant_id, alert_levels a,
         coalesce(t.low_balance, a.low_balance) AS low, coalesce(t.monthly_alert, a.monthly_alert) AS monthly
       WHERE tenant_id = $1
     ) crossed
     WHERE tenant_id = $1 AND ("fellLow" OR "spentMuch" OR "newMonth")
     RETURNING balance, month_spend AS spend, to_char(month, 'YYYY-MM') AS month, crossed.*`,
    [tenantId],
  );
  if (!crossing) return;

  const spendAlert = { kind: 'monthly_spend', subject: tenantId } as const;
  if (crossing.newMonth) await clearAlert(db, spendAlert);
  if (crossing.spentMuch) {
    const message = `Tenant "${tenantId}" has spent USD ${formatUsd(crossing.spend)} in ${crossing.month}. Its monthly alert level is USD ${formatUsd(crossing.monthly)}.`;
    await raiseAlert(db, { ...spendAlert, message });
  }
  if (crossing.fellLow) {
    const [balance, threshold] = [formatUsd(crossing.balance), formatUsd(crossing.low)];
    const message = `The balance of tenant "${tenantId}" has fallen to USD ${balance}, below USD ${threshold}. Top it up.`;
    await raiseAlert(db, { kind: 'low_balance', subject: tenantId, message });
    await notify(db, tenantId, [{ type: 'balance.low', key: randomId(), data: { balance, threshold } }]);
  }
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
