import { type Call, recordFinding, situationOf } from '../calls/store';
import type { Context } from '../context';
import type { Finding } from '../conversation/log';
import { canRingUntil } from '../conversation/next-move';
import type { LegName } from '../telnyx/client-state';
import { recoverLeg } from './lost-events';
import { readActiveLegs, readStatus } from './readings';

interface Listing {
  askedAt: number;
  reading: ReturnType<typeof readActiveLegs>;
}

const listings = new WeakMap<Context['telnyx'], Listing>();

/** In an outage every live call inquires, so they share one listing for as long as the watcher would. */
function recentListing(context: Context): Listing {
  const last = listings.get(context.telnyx);
  if (last && Date.now() - last.askedAt < context.settings.timing.watchMs) return last;
  const listing = { askedAt: Date.now(), reading: readActiveLegs(context, 'can_wait') };
  listings.set(context.telnyx, listing);
  return listing;
}

/** Asks the carrier about a leg that its webhooks have not accounted for, and adds the answers to the log. */
export async function inquire(context: Context, call: Call, leg: LegName): Promise<void> {
  const situation = situationOf(call, context.settings.timing);
  const { controlId } = situation.facts[leg];
  const found = (finding: Omit<Finding, 'leg' | 'foundAt'>): Promise<void> =>
    recordFinding(context.db, call.id, { ...finding, leg }, situation.now);

  if (controlId) {
    await recoverLeg(context, 'now', call.id, leg, controlId);
    const status = await readStatus(context, controlId);
    if (status.result === 'read' && status.endedAt)
      await found({ kind: 'ended', carrierTime: status.endedAt.getTime() });
  } else {
    // This only frees the channel. Whether a phone rang is decided later, with the delivery log.
    const { askedAt, reading } = recentListing(context);
    const listing = await reading;
    if (listing.result === 'read') {
      const listed = listing.legs.find(({ mark }) => mark?.callId === call.id && mark.leg === leg);
      if (listed) await found({ kind: 'listed', detail: listed.controlId });
      else if (askedAt >= canRingUntil(situation, leg)) await found({ kind: 'absent' });
    }
  }
  await found({ kind: 'inquired' });
}
