import type { Context } from '../src/context';
import { callActivities } from './call';
import { campaignActivities } from './campaign';
import { inboxActivities } from './inbox';
import { reconcileActivities } from './reconcile';

export function createActivities(context: Context): object {
  return {
    ...callActivities(context),
    ...campaignActivities(context),
    ...reconcileActivities(context),
    ...inboxActivities(context),
  };
}
