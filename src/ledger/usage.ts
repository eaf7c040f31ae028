import type { Pool } from 'pg';
import { type Db, lock, oneRow, rows, transaction } from '../platform/db';
import type { Micros } from '../platform/money';
import type { Period } from './statements';

export interface PeriodUsage {
  /** Callers who were turned away are left out. */
  calls: number;
  talkSecs: number;
  callCharges: Micros;
  /** The calls for which the carrier has reported a cost. Only they count towards the cost and the margin. */
  costedCalls: number;
  carrierCost: Micros;
  margin: Micros;
  /** Both are net of refunds, which count when they are made. */
  messages: number;
  messageCharges: Micros;
}

/** What Telnyx bills apart from the cost that it reports for a call. */
export const NOT_IN_MARGIN = ['texts', 'machine detection', 'number rental', 'surcharges', 'tax'];

const SLOT_MS = 15 * 60_000;
const SLOT = `interval '${SLOT_MS} ms'`;
const END_OF_TIME = Date.UTC(10_000, 0);
const SLOTS_PER_TURN = 20;

/** The kept count of each whole slot that has not changed, and a new count of the other slots and of the two ends. */
export function usageOf(db: Db, tenantId: string, period: Period): Promise<PeriodUsage> {
  const [from, to] = [period.from?.getTime() ?? 0, period.to?.getTime() ?? END_OF_TIME];
  const wholeFrom = Math.min(to, Math.ceil(from / SLOT_MS) * SLOT_MS);
  const wholeTo = Math.max(wholeFrom, Math.floor(to / SLOT_MS) * SLOT_MS);
  return oneRow(
    db,
    `WITH stale AS MATERIALIZED (SELECT DISTINCT slot FROM stale_usage WHERE tenant_id = $1 AND slot >= $3 AND slot < $4),
     spans (since, until) AS (SELECT slot, slot + ${SLOT} FROM stale UNION ALL VALUES ($2::timestamptz, $3), ($4, $5))
     SELECT sum(calls) AS calls, sum(talk_secs) AS "talkSecs", sum(call_charges) AS "callCharges",
       sum(costed_calls) AS "costedCalls", sum(carrier_cost) AS "carrierCost", sum(margin) AS margin,
       sum(messages) AS messages, sum(message_charges) AS "messageCharges"
     FROM (
       SELECT * FROM usage_tallies WHERE tenant_id = $1 AND slot >= $3 AND slot < $4 AND slot NOT IN (TABLE stale)
       UNION ALL SELECT counted.* FROM spans, count_usage($1, since, until) counted
     ) tallies`,
    [tenantId, ...[from, wholeFrom, wholeTo, to].map((time) => new Date(time))],
  );
}

/** Counts some of the changed slots that are over again, and keeps the result. Usage is right without this, only slower. */
export function keepUsage(db: Pool): Promise<'more' | 'done'> {
  return transaction(db, async (tx) => {
    await lock(tx, 'usage');
    // One statement has one snapshot, so it removes exactly the marks of the changes that it counts.
    const slots = await rows(
      tx,
      `WITH stale AS MATERIALIZED (
         SELECT DISTINCT tenant_id, slot FROM stale_usage WHERE slot + ${SLOT} <= now() LIMIT ${SLOTS_PER_TURN}
       ),
       marks AS (DELETE FROM stale_usage WHERE (tenant_id, slot) IN (TABLE stale)),
       old AS (DELETE FROM usage_tallies WHERE (tenant_id, slot) IN (TABLE stale)),
       new AS (INSERT INTO usage_tallies SELECT counted.* FROM stale, count_usage(tenant_id, slot, slot + ${SLOT}) counted)
       TABLE stale`,
    );
    return slots.length === SLOTS_PER_TURN ? 'more' : 'done';
  });
}
