import type { Pool } from 'pg';
import { isLive } from '../calls/store';
import { lock, rows, transaction } from '../platform/db';
import type { RepairKind } from '../reconcile/repairs';

export const PRUNE_BATCH = 2000;

/** Repairs that come with the traffic. The rare kinds are kept. */
const ROUTINE: RepairKind[] = [
  'lost_event',
  'foreign_call',
  'unforwarded_events',
  'redis_stale',
  'redis_missing',
];

// Each statement deletes a batch of what is older than $1.
const PRUNINGS = [
  // A call is sealed in the statement that first takes from its log. An old repeat is then stored, and changes nothing.
  `WITH old AS (
     SELECT key, call_id FROM events WHERE received_at < $1
       AND NOT EXISTS (SELECT FROM event_outbox queued WHERE queued.key = events.key)
       AND NOT ${isLive('call_id')}
     ORDER BY received_at LIMIT ${PRUNE_BATCH}
   ), sealing AS (
     UPDATE calls SET sealed = true, doubt_until = NULL WHERE id = ANY (ARRAY(SELECT call_id FROM old)) AND NOT sealed
   )
   DELETE FROM events WHERE key = ANY (ARRAY(SELECT key FROM old)) RETURNING 1`,
  // Ids grow with time, so only the first rows need looking at.
  `DELETE FROM event_repeats WHERE received_at < $1
     AND id = ANY (ARRAY(SELECT id FROM event_repeats ORDER BY id LIMIT ${PRUNE_BATCH})) RETURNING 1`,
  ...[
    ['repairs', `repaired_at < $1 AND kind = ANY ('{${ROUTINE.join()}}')`],
    ['api_keys', 'expires_at < $1'],
    ['alerts', 'cleared_at < $1'],
  ].map(
    ([table, old]) =>
      `DELETE FROM ${table} WHERE id = ANY (ARRAY(SELECT id FROM ${table} WHERE ${old} LIMIT ${PRUNE_BATCH})) RETURNING 1`,
  ),
];

/** Takes one batch from each log that would grow without end. */
export async function prune(db: Pool, days: number): Promise<'more' | 'done'> {
  const before = new Date(Date.now() - days * 86_400_000);
  let more = false;
  for (const pruning of PRUNINGS) {
    const deleted = await transaction(db, async (tx) => {
      await lock(tx, 'retention');
      return rows(tx, pruning, [before]);
    });
    more ||= deleted.length === PRUNE_BATCH;
  }
  return more ? 'more' : 'done';
}
