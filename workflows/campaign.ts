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

const { dispatch, applyChange } = proxyActivities<CampaignActivities>({
  startToCloseTimeout: '1 minute',
  retry: { initialInterval: '100ms', maximumInterval: '10s' },
});

/** A campaign from its start to its end. The scheduler contacts its people, and wakes this when it begins or ends a wait. */
export async function campaign({ campaignId }: { campaignId: string }): Promise<CampaignState> {
  let woken = false;
  setHandler(wakeSignal, () => void (woken = true));

  // For Temporal's own UI and CLI. They are applied in the order of their arrival.
  let changes = Promise.resolve();
  for (const change of CHANGES) {
    setHandler(defineSignal(change), async () => {
      await (changes = changes.then(() =>
        applyChange.executeWithOptions({ summary: `Asked to ${change}` }, [campaignId, change]),
      ));
      woken = true;
    });
  }

  while (workflowInfo().historyLength < MAX_HISTORY) {
    woken = false;
    const { state, over, wait } = await dispatch.executeWithOptions(
      { summary: 'See what the campaign is doing' },
      [campaignId],
    );
    if (over) {
      await condition(allHandlersFinished);
      return state;
    }
    const until = wait?.until ? ` Until ${new Date(wait.until).toISOString()}.` : '';
    const doing = wait
      ? `Waiting for ${wait.for}. ${wait.why}${until}`
      : 'Contacting people as channels free up';
    setCurrentDetails(doing);
    await condition(() => woken, MAX_SLEEP_MS, { summary: doing });
  }
  await condition(allHandlersFinished);
  return continueAsNew<typeof campaign>({ campaignId });
}
