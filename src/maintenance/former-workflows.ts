import { type Client, ScheduleNotFoundError, WorkflowNotFoundError } from '@temporalio/client';
import type { Context } from '../context';
import { promptly } from '../platform/temporal';
import { reconcileScheduleId, taskQueueOf } from '../platform/workflow-names';

// What earlier installations left in Temporal, on task queues that nobody should be serving.

const ANSWER_MS = 2000;

const STILL_RUNNING =
  'the installation that this backup came from is still running in this Temporal namespace. Stop it, or give this copy another TEMPORAL_NAMESPACE';

function unlessGone(error: unknown): undefined {
  if (error instanceof WorkflowNotFoundError || error instanceof ScheduleNotFoundError) return undefined;
  throw error;
}

/** Only a worker can answer a query, and any of the installation's workflows will do. */
async function hasWorker(temporal: Client, installation: string): Promise<boolean> {
  const query = `TaskQueue = '${taskQueueOf(installation)}'`;
  for await (const { workflowId, runId } of temporal.workflow.list({ query, pageSize: 1 })) {
    const handle = temporal.workflow.getHandle(workflowId, runId);
    return temporal
      .withDeadline(Date.now() + ANSWER_MS, () => handle.query('__temporal_workflow_metadata'))
      .then(
        () => true,
        () => false,
      );
  }
  return false;
}

/** Ends the workflows and Schedules of these installations, our own apart. Throws if one still has a worker. */
export async function retireWorkflows(
  { temporal, installation }: Context,
  installations: string[],
): Promise<void> {
  const others = installations.filter((id) => id !== installation);
  for (const id of others) if (await hasWorker(temporal, id)) throw new Error(STILL_RUNNING);
  for (const id of others) {
    await promptly(temporal, () => temporal.schedule.getHandle(reconcileScheduleId(id)).delete()).catch(
      unlessGone,
    );
    const query = `TaskQueue = '${taskQueueOf(id)}' AND ExecutionStatus = 'Running'`;
    for await (const { workflowId, runId } of temporal.workflow.list({ query })) {
      const handle = temporal.workflow.getHandle(workflowId, runId);
      await promptly(temporal, () => handle.terminate('its database was restored from a backup')).catch(
        unlessGone,
      );
    }
  }
}
