import {
  condition,
  continueAsNew,
  defineSignal,
  proxyLocalActivities,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { InboxActivities } from '../activities/inbox';
import { WAKE_SIGNAL } from '../src/platform/workflow-names';

const wakeSignal = defineSignal(WAKE_SIGNAL);

const MAX_HISTORY = 1000;

const { handleTexts } = proxyLocalActivities<InboxActivities>({
  startToCloseTimeout: '30s',
  retry: { initialInterval: '100ms', maximumInterval: '1s' },
});

interface Inbox {
  tenantId: string;
  idleMs: number;
}

/** Handles one tenant's inbound texts a batch at a time, and ends when none has come for a while. The texts are in Postgres. */
export async function inbox({ tenantId, idleMs }: Inbox): Promise<void> {
  let woken = false;
  setHandler(wakeSignal, () => void (woken = true));

  while (workflowInfo().historyLength < MAX_HISTORY) {
    woken = false;
    if ((await handleTexts(tenantId)) === 'more') continue;
    await condition(() => woken, idleMs, { summary: 'more texts' });
    if (!woken) return;
  }
  return continueAsNew<typeof inbox>({ tenantId, idleMs });
}
