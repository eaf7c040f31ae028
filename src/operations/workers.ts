import type { Context } from '../context';
import { promptly } from '../platform/temporal';
import { taskQueueOf } from '../platform/workflow-names';

export type Workers = 'polling' | 'none' | 'unreachable';

/** Temporal lists a poller for minutes after it has gone, but a live one polls again within this time. */
const POLL_SECS = 75;

export function findWorkers({ temporal, installation }: Context): Promise<Workers> {
  return promptly(temporal, () =>
    temporal.workflowService.describeTaskQueue({
      namespace: temporal.options.namespace,
      taskQueue: { name: taskQueueOf(installation) },
    }),
  ).then(
    ({ pollers }) =>
      pollers.some(({ lastAccessTime }) => Number(lastAccessTime?.seconds) > Date.now() / 1000 - POLL_SECS)
        ? 'polling'
        : 'none',
    () => 'unreachable',
  );
}
