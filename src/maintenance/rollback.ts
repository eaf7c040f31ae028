import type { Context } from '../context';
import { lock, oneRow, transaction } from '../platform/db';
import { pause } from '../platform/loop';
import { closeDoubt, type Doubt, openDoubt, readDoubt, recordRun } from '../platform/postgres-runs';
import { CarrierUnreadable } from '../reconcile/readings';
import { awaitsCatchUp, holdUntilCatchUp } from './hold';
import { signOfLoss } from './lost-data';

// Notices that the database has been put back to an earlier time, with no "ringtrue restore" to say so.

/** How far Telnyx's delivery log may lag. */
const LOG_LAG_MS = 10 * 60_000;
const TRIES = 3;

/** Runs before a worker uses a Postgres server that has started since the last look, so nobody is rung in between. */
export async function checkNewRun(context: Context): Promise<void> {
  const { db } = context;
  const { since } = await oneRow<{ since: Date }>(
    db,
    'SELECT greatest(deliveries_read_to, (SELECT max(caught_up_at) FROM restores)) AS since FROM reconciliation',
  );
  await openDoubt(db, since);
  await firstLook(context, TRIES);
  await recordRun(db);
}

async function firstLook(context: Context, tries: number): Promise<void> {
  try {
    await watchForRollback(context);
  } catch (err) {
    if (!(err instanceof CarrierUnreadable)) throw err;
    const doubt = await readDoubt(context.db, LOG_LAG_MS);
    if (!doubt?.newTimeline)
      return context.log.warn(
        { err },
        'Postgres has restarted, and its data could not yet be checked against Telnyx',
      );
    // A failover that lost nothing also starts a timeline, and only Telnyx can tell the two apart.
    if (tries > 1)
      return pause(context.settings.timing.resendPauseMs).then(() => firstLook(context, tries - 1));
    await hold(
      context,
      doubt,
      'Postgres was recovered or failed over, and Telnyx could not be asked whether anything was lost.',
    );
  }
}

/** Housekeeping repeats this until Telnyx's log has had time to show everything. */
export async function watchForRollback(context: Context): Promise<void> {
  const { db } = context;
  const doubt = await readDoubt(db, LOG_LAG_MS);
  if (!doubt) return;
  if (await awaitsCatchUp(db)) return closeDoubt(db);
  const sign = await signOfLoss(context, doubt);
  if (sign) await hold(context, doubt, `The database has gone back in time: ${sign}.`);
  else if (doubt.ripe) await closeDoubt(db);
}

function hold({ db }: Context, { since }: Doubt, why: string): Promise<void> {
  return transaction(db, async (tx) => {
    await lock(tx, 'rollback');
    if (!(await awaitsCatchUp(tx))) await holdUntilCatchUp(tx, why, since);
    await closeDoubt(tx);
  });
}
