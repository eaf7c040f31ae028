import { liveCalls } from '../calls/watched';
import { clearAlert } from '../platform/alerts';
import { settleCall } from '../scheduler/settle';
import { withholdTextsToUnreached } from '../campaigns/restored';
import type { Context } from '../context';
import { handleBatch } from '../scheduler/texts/inbox';
import { enableEndpoints } from '../notifications/restored';
import { asJson, rows, transaction, type Tx } from '../platform/db';
import { errorMessage } from '../platform/errors';
import type { CatchUp } from './catch-up';
import { retireWorkflows } from './former-workflows';
import { RESTORE_ALERT } from './hold';
import { foldInMissedCalls } from './missed-calls';
import { checkLogReachesBack, storeMissedEvents } from './missed-events';

// The workers' part of a restore. Every step is safe to run again, so one that dies halfway loses nothing.

interface Restore {
  restoredAt: Date;
  unknownSince: Date;
  disabledEndpoints: string[];
  asked: 'read' | 'force' | null;
}

export function recoverFromRestore(context: Context): Promise<void> {
  return transaction(context.db, async (tx) => {
    // There are several if a copy was itself restored before it had caught up. The lock keeps other workers out.
    const open = await rows<Restore>(
      tx,
      `SELECT restored_at AS "restoredAt", unknown_since AS "unknownSince", disabled_endpoints AS "disabledEndpoints", asked
         FROM restores WHERE caught_up_at IS NULL AND pg_try_advisory_xact_lock(hashtextextended('recovery', 0)) ORDER BY id`,
    );
    const [first] = open;
    if (!first) return;
    await settleAbandonedCalls(context);
    if (!first.asked) return;
    const restore = { ...first, disabledEndpoints: open.flatMap((one) => one.disabledEndpoints) };
    await catchUp(context, restore).then(
      (report) => release(tx, restore, report),
      (error: unknown) => giveUp(context, tx, error),
    );
  });
}

async function idsOf({ db }: Context, sql: string): Promise<string[]> {
  return (await rows<{ id: string }>(db, sql)).map(({ id }) => id);
}

async function settleAbandonedCalls(context: Context): Promise<void> {
  for (const { id } of await liveCalls(context.db)) await settleCall(context, id);
}

async function catchUp(
  context: Context,
  { restoredAt, unknownSince, disabledEndpoints, asked }: Restore,
): Promise<CatchUp> {
  await retireWorkflows(
    context,
    await idsOf(context, 'SELECT former_installation AS id FROM restores WHERE caught_up_at IS NULL'),
  );

  let events = 0;
  let unread: string | null = null;
  try {
    events = await storeMissedEvents(context, unknownSince);
    await checkLogReachesBack(context, restoredAt);
  } catch (error) {
    unread = errorMessage(error);
    if (asked !== 'force')
      throw new Error(
        `${unread}. Try again, or accept with --force that people may be rung twice or after opting out`,
        { cause: error },
      );
  }
  const calls = await foldInMissedCalls(context, unknownSince);

  // Texts that were read from the log are handled now, while their replies are still withheld.
  for (const tenantId of await idsOf(
    context,
    'SELECT DISTINCT tenant_id AS id FROM messages WHERE handled_at IS NULL',
  ))
    while ((await handleBatch(context, tenantId)) === 'more');
  return {
    events,
    added_calls: calls.added,
    unplaced_calls: calls.unplaced,
    unread,
    // A copy that cannot read the original's log may well be a staging one.
    disabled_endpoints: unread ? disabledEndpoints : [],
  };
}

async function release(tx: Tx, { disabledEndpoints }: Restore, report: CatchUp): Promise<void> {
  if (!report.unread) await enableEndpoints(tx, disabledEndpoints);
  await withholdTextsToUnreached(tx);
  await clearAlert(tx, RESTORE_ALERT);
  await rows(
    tx,
    'UPDATE restores SET caught_up_at = now(), asked = NULL, report = $1 WHERE caught_up_at IS NULL',
    [asJson(report)],
  );
}

async function giveUp({ draining }: Context, tx: Tx, error: unknown): Promise<void> {
  // A worker that is stopping leaves the request to the next.
  if (draining.signal.aborted) return;
  await rows(tx, 'UPDATE restores SET asked = NULL, error = $1 WHERE caught_up_at IS NULL', [
    errorMessage(error),
  ]);
}
