import { once } from 'node:events';
import { liveCalls } from '../calls/watched';
import { ADMISSION_LOCK } from '../scheduler/admission/admit';
import type { Context } from '../context';
import { lock, transaction } from '../platform/db';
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
  const liveAmong = (ids?: Set<string>): Promise<string[]> =>
    liveCalls(db).then(
      (calls) => calls.map(({ id }) => id).filter((id) => ids?.has(id) ?? true),
      // Without Postgres no call can be moved on from here.
      () => [],
    );

  // An admission that was under way commits first.
  await transaction(db, (tx) => lock(tx, ADMISSION_LOCK)).catch(() => undefined);
  let live = await liveAmong();
  if (live.length > 0) onWait(live.length);
  while (live.length > 0 && !impatient.aborted) {
    await pause(POLL_MS, impatient);
    live = await liveAmong(new Set(live));
  }
}
