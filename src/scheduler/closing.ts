import { advanceContacts } from '../campaigns/contact-progress';
import { claimAny, closeUntried } from '../campaigns/queue';
import { requestReviews } from '../campaigns/reviews';
import { getCampaign } from '../campaigns/store';
import { keepTallies } from '../campaigns/tallies';
import type { Context } from '../context';
import { transaction, type Tx } from '../platform/db';
import type { Stoppable } from '../platform/loop';
import { prospectOf } from './outlook';
import { readOutlooks } from './review';

// A cancelled or expired campaign may have a million rows to close. That is done beside the scheduler, under no lock
// that another campaign needs.

const UNTRIED_BATCH = 5000;
const TRIED_BATCH = 500;

/** Closes some contacts that can no longer be reached. Returns how many. */
async function closeSome(tx: Tx, campaignId: string): Promise<number> {
  const campaign = await getCampaign(tx, campaignId, { locked: 'KEY SHARE' });
  for (const outlook of await readOutlooks(tx, [campaign], Date.now())) {
    for (const queue of outlook.queues) {
      const prospect = prospectOf(outlook, queue);
      if (prospect.when !== 'never') continue;
      const skipped = { outcome: prospect.outcome, reason: prospect.reason };
      if (queue.untried) return closeUntried(tx, campaign, [queue], skipped, UNTRIED_BATCH);

      // One that has been tried keeps its last outcome, and may have another step that can still be taken.
      const contacts = await claimAny(tx, campaign, [queue], TRIED_BATCH);
      await advanceContacts(tx, campaign, contacts, { skipped });
      return contacts.length;
    }
  }
  return 0;
}

export interface Closer extends Stoppable {
  add(campaignId: string): void;
}

/** Campaigns take turns, a batch each, so a long one holds up no short one. One that is dropped is added again by its next review. */
export function startCloser(context: Context): Closer {
  const { db, log, notices } = context;
  const waiting = new Set<string>();
  let running: Promise<void> | undefined;
  let stopped = false;

  async function serve(campaignId: string): Promise<void> {
    const closed = await transaction(db, (tx) => closeSome(tx, campaignId));
    await keepTallies(db, campaignId);
    if (closed > 0) return void waiting.add(campaignId);
    await requestReviews(db, [campaignId]);
    notices.publish();
  }

  async function serveAll(): Promise<void> {
    for (const campaignId of waiting) {
      if (stopped) break;
      waiting.delete(campaignId);
      await serve(campaignId).catch((err: unknown) =>
        log.warn({ err, campaignId }, 'contacts will be closed later'),
      );
    }
    running = undefined;
  }

  return {
    add(campaignId) {
      waiting.add(campaignId);
      if (!stopped) running ??= serveAll();
    },
    async stop() {
      stopped = true;
      await running;
    },
  };
}
