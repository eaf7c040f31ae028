import {
  allHandlersFinished,
  condition,
  continueAsNew,
  defineSignal,
  proxyActivities,
  setCurrentDetails,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { CampaignActivities } from '../activities/campaign';
import type { CampaignState } from '../src/campaigns/store';
import { WAKE_SIGNAL } from '../src/platform/workflow-names';

const wakeSignal = defineSignal(WAKE_SIGNAL);
const CHANGES = ['pause', 'resume', 'cancel'] as const;

/** A lost wake-up costs no more than this. */
const MAX_SLEEP_MS = 60_000;
const MAX_HISTORY = 1000;

const retry = { initialInterval: '100ms', maximumInterval: '1s' } as const;
const { dispatch } = proxyActivities<CampaignActivities>({
  startToCloseTimeout: '7 days',
  heartbeatTimeout: '3s',
  retry,
});
const { applyChange } = proxyActivities<CampaignActivities>({ startToCloseTimeout: '10s', retry });

/** Dials while there is someone to call, and sleeps while there is not. Its state and its contacts are in Postgres. */
export async function campaign({ campaignId }: { campaignId: string }): Promise<CampaignState> {
  let woken = false;
  setHandler(wakeSignal, () => void (woken = true));

  // For Temporal's own UI and CLI. They are applied in the order of their arrival.
  let changes = Promise.resolve();
  for (const change of CHANGES) {
    setHandler(defineSignal(change), async () => {
      await (changes = changes.then(() => applyChange(campaignId, change)));
      woken = true;
    });
  }

  while (workflowInfo().historyLength < MAX_HISTORY) {
    woken = false;
    setCurrentDetails('Dialing');
    const { state, over, wait } = await dispatch.executeWithOptions(
      { summary: 'Admit contacts as channels free up' },
      [campaignId],
    );
    if (over) {
      await condition(allHandlersFinished);
      return state;
    }
    const sleepMs = Math.min(MAX_SLEEP_MS, (wait?.until ?? Infinity) - Date.now());
    setCurrentDetails(
      `Waiting for ${wait?.for}${wait?.until ? ` until ${new Date(wait.until).toISOString()}` : ''}`,
    );
    await condition(() => woken, Math.max(1, sleepMs), { summary: wait?.for });
  }
  await condition(allHandlersFinished);
  return continueAsNew<typeof campaign>({ campaignId });
}
