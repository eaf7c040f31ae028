import { anyCallIsOpen } from '../calls/watched';
import type { Context } from '../context';
import { startLeaderLoop } from '../platform/leader';
import type { Stoppable } from '../platform/loop';
import { checkCarrierHealth } from './carrier-health';
import { hangUpGhosts } from './ghosts';
import { recoverLatest } from './lost-events';
import { settleEnded, settleOrphans, type Sightings } from './orphans';
import { reviewProvisionalResults } from './provisional-results';
import { readActiveLegs } from './readings';

/** The most requests in one look, beside one per 250 calls for the list. */
export const PER_LOOK = { statuses: 40, hangups: 5, lookups: 10 };
/** How often the latest failed deliveries are read: as a rule, and after a reading that found some. */
const SWEEP_SECS = { usual: 10, losing: 5 };

/**
 * One watcher for the whole account finds lost hangups within seconds. It runs outside Temporal, so that channels
 * are freed while Temporal is away too.
 */
export function startWatcher(context: Context): Stoppable {
  const { db, log, settings } = context;
  const { watchMs, carrierSecondMs } = settings.timing;
  const sightings: Sightings = new Map();
  let nextSweepAt = 0;

  async function watchChannels(): Promise<void> {
    await settleEnded(context);
    await checkCarrierHealth(context);
    if (!(await anyCallIsOpen(db))) return;
    const listing = await readActiveLegs(context, 'now');
    if (listing.result !== 'read') return log.debug({ error: listing.error }, 'the watcher saw nothing');
    await settleOrphans(context, listing.legs, sightings, PER_LOOK.statuses);
    await hangUpGhosts(context, listing.legs, PER_LOOK.hangups);
  }

  async function watchEvents(): Promise<void> {
    const now = Date.now();
    if (now + watchMs / 2 >= nextSweepAt && (await anyCallIsOpen(db))) {
      const recovered = await recoverLatest(context);
      nextSweepAt = now + SWEEP_SECS[recovered > 0 ? 'losing' : 'usual'] * carrierSecondMs;
    }
    await reviewProvisionalResults(context, PER_LOOK.lookups);
  }

  // Two loops, so that a slow delivery log never holds a channel.
  const loops = [
    startLeaderLoop(db, { name: 'watching channels', everyMs: watchMs, log }, watchChannels),
    startLeaderLoop(db, { name: 'watching for lost events', everyMs: watchMs, log }, watchEvents),
  ];
  return { stop: async () => void (await Promise.all(loops.map((loop) => loop.stop()))) };
}
