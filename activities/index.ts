import type { Context } from '../src/context';
import { callActivities } from './call';
import { campaignActivities } from './campaign';
import { inboxActivities } from './inbox';
import { reconcileActivities } from './reconcile';
import { failingOnBugs } from './faults';

export function createActivities(context: Context): object {
  return {
    ...failingOnBugs(context, {
      ...callActivities(context),
      ...campaignActivities(context),
      ...inboxActivities(context),
    }),
    // Reconciliation reports its own failures, and tries again with its next run.
    ...reconcileActivities(context),
  };
}
