import { carryOnJobs } from '../api/jobs';
import type { Context } from '../context';
import { startOutboxSweep } from '../events/outbox';
import type { Stoppable } from '../platform/loop';
import { startNotifier } from '../notifications/sender';
import { startTextScheduler } from '../scheduler/text-scheduler';
import { startWatcher } from '../reconcile/watcher';
import { startHousekeeping } from '../maintenance/housekeeping';
import { startCallScheduler } from '../scheduler/call-scheduler';

/** What every worker does outside Temporal. Each is safe in any number of workers at once. */
export const BACKGROUND: ((context: Context) => Stoppable)[] = [
  startCallScheduler,
  startTextScheduler,
  startOutboxSweep,
  startWatcher,
  startNotifier,
  (context: Context): Stoppable =>
    startHousekeeping(context, [
      { name: 'carrying on long requests', everyMs: 2000, run: () => carryOnJobs(context) },
    ]),
];
