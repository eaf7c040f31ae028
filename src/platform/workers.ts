import type { Client } from '@temporalio/client';
import { promptly } from './temporal';
import { taskQueueOf } from './workflow-names';

/** Temporal lists a poller for minutes after it has gone, but a live one polls again within this time. */
const POLL_SECS = 75;

/** How many workers have polled this installation's task queue of late. */
export async function countWorkers(temporal: Client, installation: string): Promise<number> {
  const { pollers } = await promptly(temporal, () =>
    temporal.workflowService.describeTaskQueue({
      namespace: temporal.options.namespace,
      taskQueue: { name: taskQueueOf(installation) },
    }),
  );
  return pollers.filter(
    ({ lastAccessTime }) => Number(lastAccessTime?.seconds) > Date.now() / 1000 - POLL_SECS,
  ).length;
}
