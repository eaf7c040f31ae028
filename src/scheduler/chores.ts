import type { Context } from '../context';
import { startLoop, type Stoppable } from '../platform/loop';
import { tidyAudio } from '../campaigns/audio';
import { clearPauseAlerts } from '../campaigns/self-pause';
import { startSingleQueue } from './single-queue';
import { textUnreached } from '../campaigns/unreached';
import { startCampaignUpkeep } from '../campaigns/tidy';

export function startCampaignChores(context: Context): Stoppable {
  const { db, log, settings } = context;
  const { watchMs, reconcileMs } = settings.timing;
  const loops = [
    startSingleQueue(context),
    startCampaignUpkeep(context),
    startLoop({ name: 'texting those not reached', everyMs: watchMs, log }, () => textUnreached(context)),
    startLoop({ name: 'clearing the alerts of pauses', everyMs: watchMs, log }, () => clearPauseAlerts(db)),
    startLoop({ name: 'removing unused audio', everyMs: reconcileMs, log }, () => tidyAudio(context)),
  ];
  return { stop: async () => void (await Promise.all(loops.map((loop) => loop.stop()))) };
}
