import { type Client, ScheduleNotFoundError, WorkflowNotFoundError } from '@temporalio/client';
import type { Context } from '../context';
import { promptly } from '../platform/temporal';
import { campaignWorkflowId, reconcileScheduleId, taskQueueOf } from '../platform/workflow-names';

// A campaign's workflow id is the same in every copy of its data. While an earlier installation's run holds that id,
// on a task queue that nobody serves, the campaign cannot go on here.

const ANSWER_MS = 2000;

const STILL_RUNNING =
  'the installation that this backup came from is still running in this Temporal namespace. Stop it, or give this copy another TEMPORAL_NAMESPACE';

function unlessGone(error: unknown): undefined {
  if (error instanceof WorkflowNotFoundError || error instanceof ScheduleNotFoundError) return undefined;
  throw error;
}

/** Only a worker can answer a query. */
function hasWorker(temporal: Client, workflowId: string): Promise<boolean> {
  return temporal
    .withDeadline(Date.now() + ANSWER_MS, () =>
      temporal.workflow.getHandle(workflowId).query('__temporal_workflow_metadata'),
    )
    .then(
      () => true,
      () => false,
    );
}

/** The task queues of other installations on which these campaigns last ran. Throws if one still has a worker. */
async function formerQueues(temporal: Client, ownQueue: string, campaignIds: string[]): Promise<string[]> {
  const queues = new Set<string>();
  for (const id of campaignIds.map(campaignWorkflowId)) {
    const run = await promptly(temporal, () => temporal.workflow.getHandle(id).describe()).catch(unlessGone);
    if (!run || run.taskQueue === ownQueue || queues.has(run.taskQueue)) continue;
    if (await hasWorker(temporal, id)) throw new Error(STILL_RUNNING);
    queues.add(run.taskQueue);
  }
  return [...queues];
}

/** Ends what earlier installations left running in this namespace, with their reconciliation Schedules. */
export async function retireWorkflows(
  { temporal, installation }: Context,
  campaignIds: string[],
): Promise<void> {
  for (const queue of await formerQueues(temporal, taskQueueOf(installation), campaignIds)) {
    const schedule = temporal.schedule.getHandle(reconcileScheduleId(queue.slice(taskQueueOf('').length)));
    await promptly(temporal, () => schedule.delete()).catch(unlessGone);
    const query = `TaskQueue = '${queue}' AND ExecutionStatus = 'Running'`;
    for await (const { workflowId, runId } of temporal.workflow.list({ query })) {
      const handle = temporal.workflow.getHandle(workflowId, runId);
      await promptly(temporal, () => handle.terminate('its database was restored from a backup')).catch(
        unlessGone,
      );
    }
  }
}
