import type { Context } from '../context';
import { startOutboxSweep } from '../events/outbox';
import { startUsageTallies } from '../ledger/usage';
import type { Stoppable } from '../platform/loop';
import { startNotifier } from '../notifications/sender';
import { startTextSender } from '../scheduler/text-sender';
import { startCampaignChores } from '../scheduler/chores';
import { startMonitor } from '../operations/monitoring/monitor';
import { keepSchedule } from '../reconcile/schedule';
import { startWatcher } from '../reconcile/watcher';
import { startRecovery } from '../maintenance/recovery';
import { startRetention } from '../maintenance/retention';

/** What every worker does outside Temporal. Each is safe in any number of workers at once. */
export const BACKGROUND: ((context: Context) => Stoppable)[] = [
  startOutboxSweep,
  startWatcher,
  keepSchedule,
  startMonitor,
  startNotifier,
  startTextSender,
  startCampaignChores,
  startUsageTallies,
  startRecovery,
  startRetention,
];
