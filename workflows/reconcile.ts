import { proxyActivities, proxyLocalActivities, rootCause } from '@temporalio/workflow';
import type { ReconcileActivities } from '../activities/reconcile';
import type { Check, Report } from '../src/reconcile/checks';

const SUMMARIES: Record<Check, string> = {
  calls: 'Every live call has a workflow',
  campaigns: 'Every running campaign has a workflow',
  carrier: "Live calls match Telnyx's active calls",
  deliveries: 'Webhooks that Telnyx failed to deliver are recovered',
  redis: 'Redis matches Postgres',
  outbox: 'Stored events have taken effect',
  holds: 'Every hold has a live call',
};

const { recordReport } = proxyLocalActivities<ReconcileActivities>({ startToCloseTimeout: '5s' });

/** One full comparison. A check that fails or hangs holds up no other, and is tried again by the next run. */
export async function reconcile({ checkMs }: { checkMs: number }): Promise<Report> {
  const { compareAndRepair } = proxyActivities<ReconcileActivities>({
    scheduleToCloseTimeout: checkMs,
    retry: { maximumAttempts: 2 },
  });
  const report: Report = {};
  await Promise.all(
    (Object.keys(SUMMARIES) as Check[]).map(async (check) => {
      report[check] = await compareAndRepair.executeWithOptions({ summary: SUMMARIES[check] }, [check]).then(
        (repairs) => ({ repairs }),
        (error: unknown) => ({ error: rootCause(error) ?? 'failed' }),
      );
    }),
  );
  await recordReport(report);
  return report;
}
