import { type Db, rows } from '../platform/db';
import type { Timing } from '../platform/timing';

// A result is provisional while events of its call are missing. The column `doubt_until` says how long others wait for them.

/** After this, nothing more is asked about a call. */
export const GIVE_UP_MS = 24 * 3_600_000;
/** By now reconciliation has read the failed deliveries of a call's time twice. */
const READ_TWICE_MS = 15 * 60_000;

/**
 * The provisional results that are due to be looked up: soon after the call's end, just before its wait runs out, and
 * then ever more rarely. Those that a contact still waits for come first, and then those with no outcome.
 */
export async function dueForReview(
  db: Db,
  { watchMs, lateEventsMs }: Timing,
  limit: number,
): Promise<string[]> {
  const due = await rows<{ id: string }>(
    db,
    `SELECT id FROM (
       SELECT id, doubt_until, control_id, outcome, CASE
         WHEN asked.found_at IS NULL OR asked.found_at < settled_at THEN settled_at + $2::interval
         WHEN asked.found_at < settled_at + $3::interval THEN settled_at + $3::interval
         ELSE asked.found_at + (asked.found_at - settled_at) / 2 END AS due_at
       FROM calls LEFT JOIN call_findings asked ON call_id = id AND kind = 'inquired' AND leg = 'main'
       WHERE doubt_until IS NOT NULL
     ) provisional WHERE due_at <= $1
     ORDER BY doubt_until < $1, control_id IS NOT NULL, outcome <> 'unknown', due_at LIMIT $4`,
    [new Date(), `${watchMs} ms`, `${lateEventsMs - 2 * watchMs} ms`, limit],
  );
  return due.map(({ id }) => id);
}

/** An event that comes after all still corrects the result. */
export async function makeFinal(db: Db, callId: string): Promise<void> {
  await rows(db, 'UPDATE calls SET doubt_until = NULL WHERE id = $1', [callId]);
}

/** The log's rate limit allows few look-ups, so a result that has an outcome is not kept waiting for one. */
export async function makeOldResultsFinal(db: Db): Promise<void> {
  await rows(
    db,
    `UPDATE calls SET doubt_until = NULL WHERE id = ANY (ARRAY(
       SELECT id FROM calls WHERE doubt_until < $1 AND (outcome <> 'unknown' OR settled_at < $2)
       LIMIT 1000 FOR NO KEY UPDATE SKIP LOCKED))`,
    [new Date(Date.now() - READ_TWICE_MS), new Date(Date.now() - GIVE_UP_MS)],
  );
}
