import type { Pool } from 'pg';
import { oneRow, rows } from '../platform/db';
import { Refusal } from '../platform/errors';
import { pause } from '../platform/loop';
import { isInUse } from '../platform/sessions';
import { requireRingtrue } from './dumps';

export interface CatchUp {
  /** Events that the backup lacked. */
  events: number;
  added_calls: number;
  unplaced_calls: number;
  /** Why the delivery log could not be read whole, if that was forced. */
  unread: string | null;
  /** Tenants' webhook endpoints that were left disabled. */
  disabled_endpoints: string[];
}

const POLL_MS = 200;

/** Has a worker read what happened since the backup, and waits for it. The request outlives this process. */
export async function askToCatchUp(db: Pool, force: boolean, onAsked: () => void): Promise<CatchUp> {
  await requireRingtrue(db);
  if (!(await isInUse(db)))
    throw new Refusal('Ringtrue is not running on this database. Start it first.', 'unavailable');
  const [restore] = await rows<{ id: number }>(
    db,
    'UPDATE restores SET asked = $1, error = NULL WHERE caught_up_at IS NULL RETURNING id',
    [force ? 'force' : 'read'],
  );
  if (!restore) throw new Refusal('No restore is waiting to catch up.', 'conflict');
  onAsked();
  for (;;) {
    const { report, error } = await oneRow<{ report: CatchUp | null; error: string | null }>(
      db,
      'SELECT report, error FROM restores WHERE id = $1',
      [restore.id],
    );
    if (report) return report;
    if (error) throw new Refusal(`Could not catch up: ${error}.`, 'unavailable');
    await pause(POLL_MS);
  }
}
