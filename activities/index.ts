import type { Context } from '../src/context';
import { callActivities } from './call';
import { campaignActivities } from './campaign';

export function createActivities(context: Context): object {
  return { ...callActivities(context), ...campaignActivities(context) };
}
