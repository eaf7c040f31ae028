import { sealCalls } from '../calls/seal';
import { isLive } from '../calls/store';
import { rows, type Tx } from '../platform/db';

/** A call is sealed in the commit that first takes from its log. An old repeat is then stored, and changes nothing. */
export async function pruneEvents(tx: Tx, before: Date, most: number): Promise<unknown[]> {
  const old = await rows<{ key: string; callId: string | null }>(
    tx,
    `SELECT key, call_id AS "callId" FROM events WHERE received_at < $1
       AND NOT EXISTS (SELECT FROM event_outbox queued WHERE queued.key = events.key) AND NOT ${isLive('call_id')}
     ORDER BY received_at LIMIT $2`,
    [before, most],
  );
  await sealCalls(
    tx,
    old.flatMap(({ callId }) => callId ?? []),
  );
  await rows(tx, 'DELETE FROM events WHERE key = ANY ($1)', [old.map(({ key }) => key)]);
  return old;
}

/** Ids grow with time, so only the first rows need looking at. */
export function pruneRepeats(tx: Tx, before: Date, most: number): Promise<unknown[]> {
  return rows(
    tx,
    `DELETE FROM event_repeats WHERE received_at < $1
       AND id = ANY (ARRAY(SELECT id FROM event_repeats ORDER BY id LIMIT $2)) RETURNING 1`,
    [before, most],
  );
}
