import type { Context } from '../src/context';
import { type Check, CHECKS, recordReport, type Report } from '../src/reconcile/checks';

export interface ReconcileActivities {
  compareAndRepair(check: Check): Promise<number>;
  recordReport(report: Report): Promise<void>;
}

export function reconcileActivities(context: Context): ReconcileActivities {
  return {
    compareAndRepair: (check) => CHECKS[check](context),
    recordReport: (report) => recordReport(context, report),
  };
}
