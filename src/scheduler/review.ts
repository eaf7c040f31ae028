import { readBreakers } from '../calls/circuit-breaker';
import { callsUnderWay } from '../calls/load';
import { readMandates } from '../campaigns/mandate';
import { readQueues } from '../campaigns/queue';
import { beginReviews, recordStatuses } from '../campaigns/reviews';
import { type Campaign, lockFreeCampaigns } from '../campaigns/store';
import type { Context } from '../context';
import { textsUnderWay } from '../messages/campaign-texts';
import { transaction, type Tx } from '../platform/db';
import { blaming } from './faults';
import { type Outlook, type Review, reviewOf } from './outlook';
import { withTextHolds } from './texts/holds';

export async function readOutlooks(tx: Tx, campaigns: Campaign[], now: number): Promise<Outlook[]> {
  const queues = await readQueues(tx, campaigns);
  const mandates = await readMandates(tx, campaigns);
  const breakers = await readBreakers(tx);
  return campaigns.flatMap((campaign) => {
    const mandate = mandates.get(campaign.id);
    return mandate ? { campaign, mandate, queues: queues.get(campaign.id) ?? [], breakers, now } : [];
  });
}

/**
 * Finds which of these campaigns are ready, what the others wait for, and which are over. It takes no lock but
 * theirs, and passes over one with a settlement under way: that might yet give it someone to call.
 */
export function reviewCampaigns({ db, settings }: Context, ids: string[]): Promise<Review[]> {
  return transaction(db, async (tx) => {
    const locked = await lockFreeCampaigns(tx, ids, 'UPDATE');
    if (locked.length === 0) return [];
    const now = Date.now();
    const lockedIds = locked.map(({ id }) => id);
    await beginReviews(tx, lockedIds);

    const outlooks = await readOutlooks(
      tx,
      locked.filter(({ finishedAt }) => !finishedAt),
      now,
    );
    const calls = await callsUnderWay(tx, lockedIds, now);
    const texts = await textsUnderWay(tx, lockedIds);
    const reviews: Review[] = [];
    for (const outlook of await withTextHolds(tx, settings, outlooks)) {
      const { id } = outlook.campaign;
      const { live = 0, provisionalUntil = null } = calls.get(id) ?? {};
      const underWay = { live: live + (texts.get(id) ?? 0), provisionalUntil };
      reviews.push(await blaming(id, () => reviewOf(outlook, underWay)));
    }
    await recordStatuses(tx, reviews);
    return reviews;
  });
}
