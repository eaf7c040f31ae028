import type { Context } from '../context';
import { recoverLeg } from './lost-events';
import type { LegName } from '../telnyx/client-state';
import type { Finding } from '../conversation/log';
import { canRingUntil } from '../conversation/next-move';
import { type Call, recordFinding, situationOf } from '../calls/store';

/** Asks the carrier about a leg that its webhooks have not accounted for, and adds the answers to the log. */
export async function inquire(context: Context, call: Call, leg: LegName): Promise<void> {
  const { db, telnyx } = context;
  const situation = situationOf(call, context.settings.timing);
  const { controlId } = situation.facts[leg];
  const found = (finding: Omit<Finding, 'leg' | 'foundAt'>): Promise<void> =>
    recordFinding(db, call.id, { ...finding, leg }, situation.now);

  // The list is read before the log: a call that ends between the two is in one of them.
  const listing = controlId ? undefined : await telnyx.activeLegs();
  const logged = await recoverLeg(context, call.id, leg, controlId);

  if (controlId) {
    const status = await telnyx.status(controlId);
    if (status.result === 'read' && status.endedAt)
      await found({ kind: 'ended', carrierTime: status.endedAt.getTime() });
  } else if (listing?.result === 'read') {
    const listed = listing.legs.find(({ mark }) => mark?.callId === call.id && mark.leg === leg);
    if (listed) await found({ kind: 'listed', detail: listed.controlId });
    else if (!logged?.length && situation.now >= canRingUntil(situation, leg))
      await found({ kind: 'absent' });
  }
  await found({ kind: 'inquired' });
}
