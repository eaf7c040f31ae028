import { ScheduleAlreadyRunning, ScheduleNotFoundError, type ScheduleOptions } from '@temporalio/client';
import type { Context } from '../context';
import { registerSearchAttributes } from '../platform/search-attributes';
import { promptly } from '../platform/temporal';
import { reconcileScheduleId, taskQueueOf } from '../platform/workflow-names';

function scheduleOf({
  installation,
  settings,
}: Context): Pick<ScheduleOptions, 'spec' | 'action' | 'policies'> {
  const everyMs = Math.round(settings.timing.reconcileMs / 1000) * 1000;
  return {
    spec: { intervals: [{ every: everyMs }] },
    // A run that is stuck would block all later ones, so it ends before the next is due.
    policies: { overlap: 'SKIP', catchupWindow: '10s' },
    action: {
      type: 'startWorkflow',
      workflowType: 'reconcile',
      workflowId: reconcileScheduleId(installation),
      taskQueue: taskQueueOf(installation),
      args: [{ checkMs: everyMs * 0.7 }],
      workflowExecutionTimeout: everyMs * 0.95,
      staticSummary: 'Compare Postgres with Telnyx, Redis and Temporal, and repair',
    },
  };
}

/** A Temporal server that comes back empty says nothing, so every worker keeps checking that the Schedule is there. */
export function scheduleKeeper(context: Context): () => Promise<unknown> {
  const { temporal, installation, log } = context;
  const scheduleId = reconcileScheduleId(installation);
  const handle = temporal.schedule.getHandle(scheduleId);
  let updated = false;

  async function create(): Promise<void> {
    try {
      await promptly(temporal, () =>
        temporal.schedule.create({ scheduleId, ...scheduleOf(context), state: { triggerImmediately: true } }),
      );
    } catch (error) {
      if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    }
    await registerSearchAttributes(temporal).catch((err: unknown) =>
      log.warn({ err }, 'the search attributes could not be registered'),
    );
  }

  return async () => {
    try {
      if (updated) return await promptly(temporal, () => handle.describe());
      // This build's settings apply from now on, and whatever happened while it was away is looked into at once.
      await promptly(temporal, () => handle.update(({ state }) => ({ ...scheduleOf(context), state })));
      await promptly(temporal, () => handle.trigger('SKIP'));
    } catch (error) {
      if (!(error instanceof ScheduleNotFoundError)) throw error;
      await create();
    }
    return (updated = true);
  };
}
