import type { Context } from '../context';
import { startOutboxSweep } from '../events/outbox';
import type { Stoppable } from '../platform/loop';
import { startNotifier } from '../notifications/sender';
import { startTextSender } from '../scheduler/text-sender';
import { startCampaignChores } from '../scheduler/chores';
import { startWatcher } from '../reconcile/watcher';
import { startHousekeeping } from '../maintenance/housekeeping';
import { startCallScheduler } from '../scheduler/call-scheduler';

/** What every worker does outside Temporal. Each is safe in any number of workers at once. */
export const BACKGROUND: ((context: Context) => Stoppable)[] = [
  startCallScheduler,
  startOutboxSweep,
  startWatcher,
  startNotifier,
  startTextSender,
  startCampaignChores,
  startHousekeeping,
];
