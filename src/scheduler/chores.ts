import type { Context } from '../context';
import { startLoop, type Stoppable } from '../platform/loop';
import { textUnreached } from '../campaigns/unreached';

export function startCampaignChores(context: Context): Stoppable {
  const { log, settings } = context;
  const { watchMs } = settings.timing;
  const loops = [
    startLoop({ name: 'texting those not reached', everyMs: watchMs, log }, () => textUnreached(context)),
  ];
  return { stop: async () => void (await Promise.all(loops.map((loop) => loop.stop()))) };
}
