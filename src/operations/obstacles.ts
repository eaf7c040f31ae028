import { describeBreaker } from '../calls/circuit-breaker';
import type { Campaign } from '../campaigns/store';
import { type Wait, WAITS } from '../campaigns/waits';
import type { Dialing } from './overview';
import type { Workers } from './workers';

export interface Obstacle {
  cause: string;
  message: string;
  campaignId?: string;
  until?: Date | null;
}

const WORKER_TROUBLES: Record<Workers, Obstacle[]> = {
  polling: [],
  none: [{ cause: 'no_worker', message: 'No worker is running. Start one with "ringtrue worker".' }],
  unreachable: [
    { cause: 'temporal', message: 'Temporal does not answer. Check that it is up, and TEMPORAL_ADDRESS.' },
  ],
};

/** A pause holds from its commit. Only a pause that Ringtrue made itself has a stored cause. */
export function waitOf({ state, waitingFor }: Pick<Campaign, 'state' | 'waitingFor'>): Wait['for'] | null {
  return waitingFor ?? (state === 'paused' ? 'resume' : null);
}

/** Why nothing is dialing, or no more than this. What holds up everything comes first. */
export function obstaclesTo(
  { limit, live, breakers, campaigns }: Dialing,
  workers: Workers,
  stuck: number,
): Obstacle[] {
  const obstacles = [...WORKER_TROUBLES[workers]];
  for (const breaker of breakers)
    obstacles.push({ cause: breaker.cause, message: describeBreaker(breaker), until: breaker.nextProbeAt });
  if (stuck > 0) {
    const message = `Stuck calls hold ${stuck} of ${limit} channels. See "ringtrue calls list --stuck".`;
    obstacles.push({ cause: 'stuck_calls', message });
  }
  for (const campaign of campaigns) {
    const cause = waitOf(campaign);
    if (!cause || breakers.some((breaker) => breaker.scope === 'account' && breaker.cause === cause))
      continue;
    const message = `${campaign.name}: ${WAITS[cause]}`;
    obstacles.push({ cause, message, campaignId: campaign.id, until: campaign.waitingUntil });
  }
  if (campaigns.length === 0 && live === 0) {
    const message = 'No campaign is open. Start one with "ringtrue campaign start FILE".';
    obstacles.push({ cause: 'no_campaign', message });
  }
  return obstacles;
}
