import { ApplicationFailure } from '@temporalio/common';
import { dispatcher, type Lull } from '../src/scheduler/dispatch';
import { type Change, changeCampaign, startCampaign } from '../src/campaigns/lifecycle';
import { getCampaign } from '../src/campaigns/store';
import type { Context } from '../src/context';
import { Refusal } from '../src/platform/errors';
import { withHeartbeat } from './heartbeat';

export interface CampaignActivities {
  dispatch(campaignId: string): Promise<Lull>;
  applyChange(campaignId: string, change: Change): Promise<void>;
}

export function campaignActivities(context: Context): CampaignActivities {
  const dispatch = dispatcher(context);
  return {
    dispatch: (campaignId) =>
      withHeartbeat(async (cancelled) => {
        await startIfDraft(context, campaignId);
        return dispatch(campaignId, cancelled);
      }),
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
