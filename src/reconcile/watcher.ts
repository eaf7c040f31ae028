import type { Context } from '../context';
import { oneRow } from '../platform/db';
import { startLeaderLoop } from '../platform/leader';
import type { Stoppable } from '../platform/loop';
import { checkCarrierHealth } from './carrier-health';
import { reviewProvisionalResults } from './provisional-results';
import { hangUpGhosts } from './ghosts';
import { recoverFailed } from './lost-events';
import { settleEnded, settleOrphans, type Sightings } from './orphans';
import { CarrierUnreadable } from './repairs';

/** Requests to the carrier in one look, beside one per 250 calls for the list. */
export const WATCH_BUDGET = { statuses: 40, hangups: 5, lookups: 10, deliveryPages: 2 };
const MAX_BACKOFF_LOOKS = 16;

/**
 * One watcher for the whole account finds lost hangups within seconds. It runs outside Temporal, so that channels
 * are freed while Temporal is away too.
 */
export function startWatcher(context: Context): Stoppable {
  const { db, log, settings } = context;
  const { watchMs, lateEventsMs } = settings.timing;
  const sightings: Sightings = new Map();
  let backoff = { looks: 0, until: 0 };

  /** Does `work` unless the carrier has asked us to slow down. Each 429 doubles the pause. */
  async function politely(work: () => Promise<unknown>): Promise<void> {
    if (Date.now() < backoff.until) return;
    try {
      await work();
      if (Date.now() >= backoff.until) backoff.looks = 0;
    } catch (error) {
      if (!(error instanceof CarrierUnreadable)) throw error;
      if (error.failure.result !== 'rate_limited')
        return log.debug({ err: error }, 'the watcher saw nothing');
      const looks = Math.min(MAX_BACKOFF_LOOKS, backoff.looks * 2 || 1);
      backoff = { looks, until: Date.now() + looks * watchMs };
    }
  }

  async function watchChannels(): Promise<void> {
    await settleEnded(context);
    await checkCarrierHealth(context);
    if (!(await isBusy(context))) return;
    await politely(async () => {
      const listing = await context.telnyx.activeLegs();
      if (listing.result !== 'read') throw new CarrierUnreadable(listing);
      await settleOrphans(context, listing.legs, sightings, WATCH_BUDGET.statuses);
      await hangUpGhosts(context, listing.legs, WATCH_BUDGET.hangups);
    });
  }

  const watchEvents = (): Promise<void> =>
    politely(async () => {
      if (await isBusy(context))
        await recoverFailed(context, Date.now() - lateEventsMs, Date.now(), WATCH_BUDGET.deliveryPages);
      await reviewProvisionalResults(context, WATCH_BUDGET.lookups);
    });

  // Two loops, so that a slow delivery log never holds a channel.
  const loops = [
    startLeaderLoop(db, { name: 'watching channels', everyMs: watchMs, log }, watchChannels),
    startLeaderLoop(db, { name: 'watching for lost events', everyMs: watchMs, log }, watchEvents),
  ];
  return { stop: async () => void (await Promise.all(loops.map((loop) => loop.stop()))) };
}

async function isBusy({ db }: Context): Promise<boolean> {
  const { busy } = await oneRow<{ busy: boolean }>(
    db,
    'SELECT EXISTS (SELECT FROM calls WHERE settled_at IS NULL) OR EXISTS (SELECT FROM calls WHERE doubt_until > now()) AS busy',
  );
  return busy;
}
