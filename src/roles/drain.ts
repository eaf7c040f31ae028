import { once } from 'node:events';
import { ADMISSION_LOCK } from '../scheduler/admission/admit';
import type { Context } from '../context';
import { lock, rows, transaction } from '../platform/db';
import { pause } from '../platform/loop';

const POLL_MS = 200;

/**
 * Admits no more calls, and sees those that are up to their end, since this may be the only worker. Calls that other
 * workers admit meanwhile are not waited for.
 */
export async function drainWorker(
  context: Context,
  impatient: AbortSignal,
  onWait: (calls: number) => void,
): Promise<void> {
  context.draining.abort();
  // A Postgres that hangs must not keep the operator waiting either.
  if (!impatient.aborted)
    await Promise.race([untilCallsEnd(context, impatient, onWait), once(impatient, 'abort')]);
}

async function untilCallsEnd(
  { db }: Context,
  impatient: AbortSignal,
  onWait: (calls: number) => void,
): Promise<void> {
  const liveAmong = (ids: string[] | null): Promise<string[]> =>
    rows<{ id: string }>(
      db,
      'SELECT id FROM calls WHERE settled_at IS NULL AND ($1::text[] IS NULL OR id = ANY ($1))',
      [ids],
    ).then(
      (calls) => calls.map(({ id }) => id),
      // Without Postgres no call can be moved on from here.
      () => [],
    );

  // An admission that was under way commits first.
  await transaction(db, (tx) => lock(tx, ADMISSION_LOCK)).catch(() => undefined);
  let live = await liveAmong(null);
  if (live.length > 0) onWait(live.length);
  while (live.length > 0 && !impatient.aborted) {
    await pause(POLL_MS, impatient);
    live = await liveAmong(live);
  }
}
