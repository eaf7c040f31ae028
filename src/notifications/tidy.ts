import { raiseAlert } from '../platform/alerts';
import type { Context } from '../context';
import { type Db, rows, transaction } from '../platform/db';
import { RETRY_FOR_MS } from './backoff';
import { ENDPOINT_ALERT } from './endpoints';

const BATCH = 5000;

/** Gives up on what has been tried for a day, and deletes what is past keeping. */
export async function tidyDeliveries({ db, settings }: Context): Promise<'more' | 'done'> {
  const givenUp = await transaction(db, giveUp);
  const pruned = await rows(
    db,
    `DELETE FROM webhook_deliveries
     WHERE id = ANY (ARRAY(SELECT id FROM webhook_deliveries ORDER BY id LIMIT ${BATCH}))
       AND created_at < now() - make_interval(days => $1) AND (state <> 'pending' OR queued_at < now() - $2 * interval '1 ms')
     RETURNING 1`,
    [settings.RINGTRUE_RETENTION_DAYS, RETRY_FOR_MS],
  );
  return givenUp === BATCH || pruned.length > 0 ? 'more' : 'done';
}

async function giveUp(db: Db): Promise<number> {
  // What was never tried, such as after an outage of ours, still gets its turn at an endpoint that works.
  const missed = await rows<{ id: string; tenantId: string; count: number }>(
    db,
    `WITH failed AS (
       UPDATE webhook_deliveries SET state = 'failed' WHERE id = ANY (ARRAY(
         SELECT d.id FROM webhook_deliveries d JOIN webhook_endpoints e ON e.id = endpoint_id
         WHERE state = 'pending' AND queued_at < now() - $1 * interval '1 ms'
           AND (attempts > 0 OR NOT enabled OR failing_since < now() - $1 * interval '1 ms')
         LIMIT ${BATCH} FOR UPDATE OF d SKIP LOCKED
       )) RETURNING endpoint_id
     )
     SELECT id, tenant_id AS "tenantId", count(*) FROM failed JOIN webhook_endpoints ON id = endpoint_id GROUP BY id`,
    [RETRY_FOR_MS],
  );
  for (const { id, tenantId } of missed) {
    await raiseAlert(db, {
      kind: ENDPOINT_ALERT,
      subject: id,
      message: `Events for tenant "${tenantId}" could not be delivered for a day. Mend its endpoint, then run "ringtrue webhook replay ${id}".`,
    });
  }
  return missed.reduce((sum, { count }) => sum + count, 0);
}
