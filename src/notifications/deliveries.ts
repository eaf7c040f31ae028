import { clearAlert } from '../platform/alerts';
import { type Db, firstRow, oneRow, rows } from '../platform/db';
import { Refusal } from '../platform/errors';
import { randomId } from '../platform/ids';
import { ENDPOINT_ALERT } from './endpoints';
import type { WebhookEvent } from './signed-requests';

export const DELIVERY_STATES = ['pending', 'delivered', 'failed'] as const;
export type DeliveryState = (typeof DELIVERY_STATES)[number];

export interface Delivery extends WebhookEvent {
  id: number;
  state: DeliveryState;
  dueAt: Date;
  attempts: number;
  lastAttemptAt: Date | null;
  lastStatus: number | null;
  lastError: string | null;
}

export const DELIVERY = `id, event_id AS "eventId", type, data, created_at AS "createdAt", state, due_at AS "dueAt",
  attempts, last_attempt_at AS "lastAttemptAt", last_status AS "lastStatus", last_error AS "lastError"`;

/** An endpoint's deliveries, newest first, from the one after `afterId`. */
export function listDeliveries(
  db: Db,
  endpointId: string,
  only: DeliveryState | undefined,
  limit: number,
  afterId = String(Number.MAX_SAFE_INTEGER),
): Promise<Delivery[]> {
  // The bounds and the order are those of the index by state, which leaves the planner no other to scan.
  return rows(
    db,
    `SELECT found.* FROM unnest($2::text[]) AS wanted, LATERAL (
       SELECT ${DELIVERY} FROM webhook_deliveries
       WHERE endpoint_id = $1 AND (state, id) < (wanted, $4) AND state >= wanted ORDER BY state DESC, id DESC LIMIT $3
     ) found ORDER BY id DESC LIMIT $3`,
    [endpointId, only ? [only] : DELIVERY_STATES, limit, afterId],
  );
}

const QUEUE_AGAIN = `UPDATE webhook_deliveries SET state = 'pending', due_at = now(), queued_at = now(), attempts = 0`;

/** Sends one event again under its own id, whatever came of it before. */
export async function replayEvent(db: Db, endpointId: string, eventId: string): Promise<Delivery> {
  const delivery = await firstRow<Delivery>(
    db,
    `${QUEUE_AGAIN} WHERE endpoint_id = $1 AND event_id = $2 RETURNING ${DELIVERY}`,
    [endpointId, eventId],
  );
  if (!delivery) throw new Refusal(`Webhook endpoint ${endpointId} has no event ${eventId}.`, 'not_found');
  return delivery;
}

/** Sends again, now, what has failed or is waiting for a retry. Returns how many those are. */
export async function replayUndelivered(db: Db, endpointId: string, since?: Date): Promise<number> {
  const { count } = await oneRow<{ count: number }>(
    db,
    `WITH queued AS (
       ${QUEUE_AGAIN} WHERE endpoint_id = $1 AND created_at >= $2
         AND state IN ('failed', 'pending') AND (state = 'failed' OR last_error IS NOT NULL)
       RETURNING 1
     ) SELECT count(*) FROM queued`,
    [endpointId, since ?? '-infinity'],
  );
  await clearAlert(db, { kind: ENDPOINT_ALERT, subject: endpointId });
  return count;
}

export function queueTest(db: Db, endpointId: string): Promise<Delivery> {
  return oneRow(
    db,
    `INSERT INTO webhook_deliveries (endpoint_id, event_id, type, data) VALUES ($1, $2, 'webhook.test', $3) RETURNING ${DELIVERY}`,
    [endpointId, `evt_${randomId()}`, JSON.stringify({ endpoint_id: endpointId })],
  );
}
