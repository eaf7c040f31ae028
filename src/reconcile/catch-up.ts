import type { Context } from '../context';
import { oneRow, rows } from '../platform/db';
import { failedBetween, recoverOwn } from './lost-events';
import { readLogPatiently } from './readings';

// Reconciliation reads every failed delivery, however long we were away. It keeps its place in the log.

/** A delivery shows as failed only after its retries and the log's own lag, so the latest minute is always read again. */
const USUAL_LAG_MS = 60_000;
const LONGEST_LAG_MS = 10 * 60_000;
const PAGES_PER_STRETCH = 8;
const SHORTEST_STRETCH_MS = 1000;

type Cursor = 'deliveries_read_to' | 'deliveries_reread_to';

/** Returns how many events were new. */
export async function catchUpOnDeliveries(context: Context): Promise<number> {
  const now = Date.now();
  const patience = AbortSignal.any([
    context.draining.signal,
    AbortSignal.timeout(Math.round(context.settings.timing.reconcileMs * 0.6)),
  ]);
  return (
    (await readOn(context, patience, 'deliveries_read_to', now)) +
    (await readOn(context, patience, 'deliveries_reread_to', now - LONGEST_LAG_MS))
  );
}

/** A crowded log is read in short stretches, so that a run which is cut short still gains ground. */
async function readOn(context: Context, patience: AbortSignal, cursor: Cursor, end: number): Promise<number> {
  const { db } = context;
  const { readTo } = await oneRow<{ readTo: Date }>(db, `SELECT ${cursor} AS "readTo" FROM reconciliation`);
  const settledBy = Date.now() - USUAL_LAG_MS;
  let recovered = 0;
  for (let [from, until] = [readTo.getTime(), end]; from < end;) {
    const read = (page: number): ReturnType<typeof readLogPatiently> =>
      readLogPatiently(context, patience, failedBetween(from, until), page);
    const { deliveries, pages } = await read(1);
    recovered += await recoverOwn(context, deliveries);
    if (pages > PAGES_PER_STRETCH && until - from > SHORTEST_STRETCH_MS) {
      until = from + Math.ceil(((until - from) * PAGES_PER_STRETCH) / pages / 2);
      continue;
    }
    for (let page = 2; page <= pages; page++)
      recovered += await recoverOwn(context, (await read(page)).deliveries);
    await rows(db, `UPDATE reconciliation SET ${cursor} = greatest(${cursor}, $1)`, [
      new Date(Math.min(until, settledBy)),
    ]);
    [from, until] = [until, end];
  }
  return recovered;
}
