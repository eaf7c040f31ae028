import { dispatch, type Lull } from '../src/campaigns/dispatch';
import { type Change, changeCampaign } from '../src/campaigns/lifecycle';
import type { Context } from '../src/context';
import { Refusal } from '../src/platform/errors';
import { withHeartbeat } from './heartbeat';

export interface CampaignActivities {
  dispatch(campaignId: string): Promise<Lull>;
  applyChange(campaignId: string, change: Change): Promise<void>;
}

export function campaignActivities(context: Context): CampaignActivities {
  return {
    dispatch: (campaignId) => withHeartbeat((cancelled) => dispatch(context, campaignId, cancelled)),
    applyChange: (campaignId, change) =>
      changeCampaign(context, campaignId, change).catch((err: unknown) => {
        if (!(err instanceof Refusal)) throw err;
        context.log.warn({ err, campaignId }, 'a signal was ignored');
      }),
  };
}
