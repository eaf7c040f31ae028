import { ApplicationFailure } from '@temporalio/common';
import { type Change, changeCampaign, startCampaign } from '../src/campaigns/lifecycle';
import { type CampaignState, getCampaign } from '../src/campaigns/store';
import { isFleeting, type Wait, WAITS } from '../src/campaigns/waits';
import type { Context } from '../src/context';
import { waitOf } from '../src/operations/obstacles';
import { Refusal } from '../src/platform/errors';

/** What the scheduler is doing with a campaign. */
export interface DispatchResult {
  state: CampaignState;
  over: boolean;
  wait?: (Wait & { why?: string }) | undefined;
}

export interface CampaignActivities {
  dispatch(campaignId: string): Promise<DispatchResult>;
  applyChange(campaignId: string, change: Change): Promise<void>;
}

export function campaignActivities(context: Context): CampaignActivities {
  return {
    async dispatch(campaignId) {
      await startIfDraft(context, campaignId);
      const campaign = await getCampaign(context.db, campaignId);
      const cause = waitOf(campaign);
      const until = campaign.waitingUntil?.getTime();
      const wait = cause && !isFleeting(cause) ? { for: cause, why: WAITS[cause], until } : undefined;
      return { state: campaign.state, over: campaign.finishedAt !== null, wait };
    },
    applyChange: (campaignId, change) =>
      changeCampaign(context, campaignId, change).catch((err: unknown) => {
        if (!(err instanceof Refusal)) throw err;
        context.log.warn({ err, campaignId }, 'a signal was ignored');
      }),
  };
}

/** Starting a draft's workflow from Temporal's own UI or CLI starts the campaign. If it cannot, the workflow fails with the reason. */
async function startIfDraft(context: Context, campaignId: string): Promise<void> {
  try {
    if ((await getCampaign(context.db, campaignId)).state !== 'draft') return;
    const { id } = await startCampaign(context, campaignId);
    if (id !== campaignId) throw new Refusal(`Campaign ${id} has the same script and contacts.`);
  } catch (error) {
    throw error instanceof Refusal ? ApplicationFailure.nonRetryable(error.message) : error;
  }
}
