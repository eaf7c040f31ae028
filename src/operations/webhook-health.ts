import { type Db, oneRow } from '../platform/db';
import { LATE_MS } from './timeline';

export interface WebhookHealth {
  lastReceivedAt: Date | null;
  /** The counts are of the events stored from this time on. */
  since: Date;
  received: number;
  late: number;
  recovered: number;
  unmatched: number;
  repeats: number;
  medianDelayMs: number | null;
  /** Events that are stored, and overdue to take effect. */
  backlog: number;
}

export const WEBHOOK_STATES = ['idle', 'healthy', 'degraded', 'silent'] as const;

const WINDOW_MS = 15 * 60_000;
/** In a flood the window shrinks to this many events, so that looking stays cheap. */
const MOST = 5000;
/** The share of late or recovered events above which the operator should look. */
const TROUBLED_SHARE = 0.05;

export function readWebhookHealth(db: Db): Promise<WebhookHealth> {
  return oneRow(
    db,
    `WITH recent AS (
       SELECT received_at, recovered, type, call_id, extract(epoch FROM received_at - occurred_at) * 1000 AS delay
       FROM events WHERE received_at >= $1 ORDER BY received_at DESC LIMIT ${MOST}
     ), counted AS (
       SELECT CASE WHEN count(*) = ${MOST} THEN min(received_at) ELSE $1 END AS since,
         count(*) FILTER (WHERE NOT recovered) AS received,
         count(*) FILTER (WHERE NOT recovered AND delay > ${LATE_MS}) AS late,
         count(*) FILTER (WHERE recovered) AS recovered,
         count(*) FILTER (WHERE call_id IS NULL AND type LIKE 'call.%') AS unmatched,
         round(percentile_disc(0.5) WITHIN GROUP (ORDER BY greatest(delay, 0)) FILTER (WHERE NOT recovered)) AS "medianDelayMs"
       FROM recent
     )
     SELECT *,
       (SELECT max(received_at) FROM (SELECT received_at, recovered FROM events ORDER BY received_at DESC LIMIT ${MOST}) e
        WHERE NOT recovered) AS "lastReceivedAt",
       (SELECT count(*) FROM (SELECT received_at FROM event_repeats ORDER BY id DESC LIMIT ${MOST}) r
        WHERE received_at >= since) AS repeats,
       (SELECT count(*) FROM (SELECT key FROM event_outbox ORDER BY due_at LIMIT ${MOST}) o JOIN events USING (key)
        WHERE received_at < $2) AS backlog
     FROM counted`,
    [new Date(Date.now() - WINDOW_MS), new Date(Date.now() - LATE_MS)],
  );
}

/** `silenced` is whether the dial gate has closed for want of webhooks. */
export function webhookStateOf(health: WebhookHealth, silenced: boolean): (typeof WEBHOOK_STATES)[number] {
  const { received, late, recovered, backlog } = health;
  if (silenced) return 'silent';
  if (backlog > 0 || late + recovered > (received + recovered) * TROUBLED_SHARE) return 'degraded';
  return received > 0 ? 'healthy' : 'idle';
}
