import type { Script } from '../conversation/script';
import { type Db, rows } from '../platform/db';

/** What decides which events a live call needs to hear of. */
export interface Listener {
  /** Its log has a detection verdict. */
  decided: boolean;
  script: Script;
  /** The steps whose gather has ended. */
  gathered: (string | null)[];
}

/** The lock waits for a settlement in progress, which may have read the log before the latest events were in it. */
export function readListeners(
  db: Db,
  callIds: (string | null)[],
): Promise<(Listener & { id: string; live: boolean })[]> {
  return rows(
    db,
    `SELECT id, settled_at IS NULL AS live, script,
       (SELECT count(*) > 0 FROM events WHERE call_id = calls.id AND meaning ->> 'kind' IN ('verdict', 'greeting_ended')) AS decided,
       ARRAY(SELECT meaning ->> 'step' FROM events WHERE call_id = calls.id AND meaning ->> 'kind' = 'gather_ended') AS gathered
     FROM calls WHERE id = ANY ($1) FOR KEY SHARE`,
    [callIds],
  );
}
