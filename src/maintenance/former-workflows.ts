import { type Client, ScheduleNotFoundError, WorkflowNotFoundError } from '@temporalio/client';
import type { Context } from '../context';
import { promptly } from '../platform/temporal';
import { campaignWorkflowId, reconcileScheduleId, taskQueueOf } from '../platform/workflow-names';

// A campaign's workflow id is the same in every copy of its data. While an earlier installation's run holds that id,
// on a task queue that nobody serves, the campaign cannot go on here.

export interface Former {
  installations: string[];
  campaignIds: string[];
}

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

/** The task queues of other installations, each with one of its workflows. */
async function formerQueues(
  temporal: Client,
  ownQueue: string,
  former: Former,
): Promise<Map<string, string>> {
  const queues = new Map<string, string>();
  for (const id of former.campaignIds.flatMap((campaignId) =>
    former.installations.map((one) => campaignWorkflowId(one, campaignId)),
  )) {
    const run = await promptly(temporal, () => temporal.workflow.getHandle(id).describe()).catch(unlessGone);
    if (run && run.taskQueue !== ownQueue) queues.set(run.taskQueue, id);
  }
  // One that was making only single calls has no campaign workflow to be found by.
  for (const queue of former.installations.map(taskQueueOf).filter((name) => !queues.has(name))) {
    for await (const { workflowId } of temporal.workflow.list({
      query: `TaskQueue = '${queue}'`,
      pageSize: 1,
    })) {
      queues.set(queue, workflowId);
      break;
    }
  }
  return queues;
}

/** Ends what earlier installations left running in this namespace, with their Schedules. Throws if one still has a worker. */
export async function retireWorkflows({ temporal, installation }: Context, former: Former): Promise<void> {
  const queues = await formerQueues(temporal, taskQueueOf(installation), former);
  for (const workflowId of queues.values())
    if (await hasWorker(temporal, workflowId)) throw new Error(STILL_RUNNING);
  for (const queue of queues.keys()) {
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
