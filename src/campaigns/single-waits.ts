import { type Db, rows } from '../platform/db';
import type { Wait } from './waits';

/** Whatever else happens, a single call is looked at this often. */
const RECHECK_MS = 10 * 60_000;

const TIMED: Wait['for'][] = ['start', 'calling_hours', 'retry', 'late_events'];
const NOT_IN_LINE: Wait['for'][] = [...TIMED, 'funds', 'tenant', 'resume', 'calls'];

/** Whether the tenant's other calls would meet the same wait, so that only the first of them need try again. */
export const waitsInLine = (wait: Wait): boolean => !NOT_IN_LINE.includes(wait.for);

export function recheckAt(wait: Wait, now: number): Date {
  return new Date((TIMED.includes(wait.for) && wait.until) || now + RECHECK_MS);
}

/** It locks the row even if it is not waiting, so that a turn under way ends first or sees the caller's changes. */
export async function hastenSingleCall(db: Db, id: string): Promise<void> {
  await rows(db, 'UPDATE campaigns SET recheck_at = now() WHERE id = $1 AND single AND finished_at IS NULL', [
    id,
  ]);
}

/** The caller holds the admission lock, for the same reason. */
export async function hastenUnfunded(db: Db, tenantId: string): Promise<void> {
  await rows(
    db,
    `UPDATE campaigns SET recheck_at = started_at
     WHERE tenant_id = $1 AND turn_at IS NOT NULL AND waiting_for IN ('funds', 'tenant')`,
    [tenantId],
  );
}
