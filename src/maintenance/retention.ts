import type { Pool } from 'pg';
import { pruneRecordings } from '../calls/recordings';
import { pruneEvents, pruneRepeats } from '../events/prune';
import { pruneAlerts } from '../platform/alerts';
import { lock, transaction } from '../platform/db';
import { pruneRepairs } from '../reconcile/repairs';
import { pruneApiKeys } from '../tenants/api-keys';

export const PRUNE_BATCH = 2000;

/** Each deletes a batch of what is older than a time, and returns one item for each row. */
const PRUNINGS = [pruneEvents, pruneRepeats, pruneRepairs, pruneApiKeys, pruneAlerts, pruneRecordings];

/** Takes one batch from each log that would grow without end. */
export async function prune(db: Pool, days: number): Promise<'more' | 'done'> {
  const before = new Date(Date.now() - days * 86_400_000);
  let more = false;
  for (const pruning of PRUNINGS) {
    const deleted = await transaction(db, async (tx) => {
      await lock(tx, 'retention');
      return pruning(tx, before, PRUNE_BATCH);
    });
    more ||= deleted.length === PRUNE_BATCH;
  }
  return more ? 'more' : 'done';
}
