import { type Db, oneRow } from '../platform/db';
import type { Micros } from '../platform/money';
import { boundsOf, type Period } from './statements';

export interface PeriodUsage {
  calls: number;
  talkSecs: number;
  callCharges: Micros;
  /** The calls for which the carrier has reported a cost. Only they count towards the cost and the margin. */
  costedCalls: number;
  carrierCost: Micros;
  margin: Micros;
  messages: number;
  messageCharges: Micros;
}

export function usageOf(db: Db, tenantId: string, period: Period): Promise<PeriodUsage> {
  return oneRow(
    db,
    `SELECT * FROM (
       SELECT count(*) AS calls, coalesce(sum(talk_secs), 0) AS "talkSecs", coalesce(sum(price), 0) AS "callCharges",
         count(carrier_cost) AS "costedCalls", coalesce(sum(carrier_cost), 0) AS "carrierCost",
         coalesce(sum(price - carrier_cost), 0) AS margin
       FROM calls WHERE tenant_id = $1 AND admitted_at >= $2 AND admitted_at < $3 AND placed AND settled_at IS NOT NULL
     ) of_calls, (
       SELECT coalesce(-sum(sign(amount)), 0) AS messages, coalesce(-sum(amount), 0) AS "messageCharges"
       FROM ledger_entries
       WHERE tenant_id = $1 AND posted_at >= $2 AND posted_at < $3 AND kind = 'message' AND account = 'wallet'
     ) of_messages`,
    [tenantId, ...boundsOf(period)],
  );
}
