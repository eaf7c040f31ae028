import { type Db, firstRow, rows } from '../platform/db';
import { type Delivery, DELIVERY } from './deliveries';
import type { Answer } from './poster';

/** The endpoints that have something to be sent now. One probe each, however long their queues are. */
export async function busyEndpoints(db: Db): Promise<string[]> {
  const busy = await rows<{ id: string }>(
    db,
    `SELECT id FROM webhook_endpoints e WHERE enabled
       AND (SELECT min(due_at) FROM webhook_deliveries WHERE endpoint_id = e.id AND state = 'pending') <= now()`,
  );
  return busy.map(({ id }) => id);
}

export interface Destination {
  tenantId: string;
  url: string;
  secrets: string[];
}

/** Undefined if the endpoint has been disabled or removed. */
export function destinationOf(db: Db, endpointId: string): Promise<Destination | undefined> {
  return firstRow(
    db,
    `SELECT tenant_id AS "tenantId", url,
       CASE WHEN old_secret_until > now() THEN ARRAY[secret, old_secret] ELSE ARRAY[secret] END AS secrets
     FROM webhook_endpoints WHERE id = $1 AND enabled`,
    [endpointId],
  );
}

/** Leases an endpoint's most overdue deliveries. If this process dies, another sends them when the lease ends. */
export async function claim(db: Db, endpointId: string, most: number, leaseMs: number): Promise<Delivery[]> {
  const claimed = await rows<Delivery>(
    db,
    `UPDATE webhook_deliveries SET due_at = now() + $3 * interval '1 ms'
     WHERE id = ANY (ARRAY(
       SELECT id FROM webhook_deliveries WHERE endpoint_id = $1 AND state = 'pending' AND due_at <= now()
       ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED
     ))
     RETURNING ${DELIVERY}`,
    [endpointId, most, leaseMs],
  );
  return claimed.sort((a, b) => a.id - b.id);
}

export interface Attempt extends Answer {
  id: number;
  /** Until the next attempt, if this one failed. */
  pauseMs: number;
}

export async function recordAttempts(db: Db, attempts: Attempt[]): Promise<void> {
  await rows(
    db,
    `UPDATE webhook_deliveries d SET attempts = attempts + 1, last_attempt_at = now(), last_status = status,
       last_error = error, state = CASE WHEN error IS NULL THEN 'delivered' ELSE state END,
       due_at = now() + "pauseMs" * interval '1 ms'
     FROM json_to_recordset($1) AS attempt (id bigint, status integer, error text, "pauseMs" float8)
     WHERE d.id = attempt.id AND d.id = ANY ($2) AND state <> 'delivered'`,
    [JSON.stringify(attempts), attempts.map(({ id }) => id)],
  );
}

/** Notes whether an endpoint is failing. Its row is written only when that changes. */
export async function recordHealth(db: Db, endpointId: string, error: string | undefined): Promise<void> {
  await rows(
    db,
    `UPDATE webhook_endpoints SET last_error = $2, failing_since = CASE WHEN $2::text IS NOT NULL THEN coalesce(failing_since, now()) END
     WHERE id = $1 AND last_error IS DISTINCT FROM $2`,
    [endpointId, error],
  );
}
