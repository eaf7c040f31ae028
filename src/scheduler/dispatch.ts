import { Mutex } from 'async-mutex';
import type { Context } from '../context';
import { pause } from '../platform/loop';
import type { Notice } from '../platform/notices';
import type { Admission } from './admission/admit';
import type { CampaignState } from '../campaigns/store';
import { callStarter, crowdPauseMs, POLL_MS, takeTurn, undialedCalls } from './turns';
import type { Wait } from '../campaigns/waits';

export interface Lull {
  state: CampaignState;
  over: boolean;
  wait?: Wait | undefined;
}

/** Admits contacts and starts their workflows as channels free up, until the campaign has nothing to do for a while. */
export type Dispatch = (campaignId: string, cancelled: AbortSignal) => Promise<Lull>;

/** A campaign that this worker is dialing. */
export interface Seat {
  campaignId: string;
  wait?: Wait | undefined;
  noticed: AbortController;
}

/** A wait this long is handed to a durable timer. */
const LULL_MS = 15_000;

/**
 * Whom a notice wakes, of seats in the order of their last turns. A call's end wakes its own campaign and one that
 * waits for a channel, whose turn tells if the channel is another's.
 */
export function seatsToWake(seats: Seat[], notice: Notice): Seat[] {
  if (notice.about === 'anything') return seats;
  const hungry = ({ wait, noticed }: Seat): boolean =>
    (wait?.for === 'channels' || wait?.for === 'holds') && !noticed.signal.aborted;
  const longest = notice.about === 'call' && seats.find(hungry);
  return seats.filter((seat) => seat === longest || seat.campaignId === notice.campaignId);
}

/** In a crowd, a campaign looks less often with each turn that has come to nothing. */
export function pauseMs(waitMs: number, idleTurns: number, seats: number): number {
  const usual = Math.min(POLL_MS, waitMs);
  return Math.max(usual, Math.min(crowdPauseMs(seats), usual * 2 ** Math.min(idleTurns, 10)));
}

export function dispatcher(context: Context): Dispatch {
  const start = callStarter(context);
  const seats = new Set<Seat>();
  // Turns wait for one another here, and not on connections that live calls need.
  const oneAtATime = new Mutex();
  context.notices.subscribe((notice) => {
    for (const { noticed } of seatsToWake([...seats], notice)) noticed.abort();
  });

  async function dial(seat: Seat, cancelled: AbortSignal): Promise<Lull> {
    function turn(): Promise<Admission> {
      cancelled.throwIfAborted();
      context.draining.signal.throwIfAborted();
      seat.noticed = new AbortController();
      seats.delete(seat);
      seats.add(seat);
      return takeTurn(context, seat.campaignId);
    }
    for (let idleTurns = 0; ;) {
      const { callIds, state, wait, over = false } = await oneAtATime.runExclusive(turn);
      seat.wait = wait;
      await start(callIds);
      if (over || isLull(state, wait)) return { state, over, wait };
      idleTurns = callIds.length > 0 ? 0 : idleTurns + 1;
      if (!wait) continue;
      // A channel that frees up does not shorten a wait for the dial rate.
      await pause(
        pauseMs((wait.until ?? Infinity) - Date.now(), idleTurns, seats.size),
        wait.for === 'pace' ? undefined : seat.noticed.signal,
      );
    }
  }

  return async (campaignId, cancelled) => {
    await start(await undialedCalls(context, 'campaign_id = $1', campaignId));
    const seat: Seat = { campaignId, noticed: new AbortController() };
    return dial(seat, cancelled).finally(() => seats.delete(seat));
  };
}

function isLull(state: CampaignState, wait: Wait | undefined): boolean {
  if (!wait || state === 'running') return false;
  if (wait.for === 'resume' || wait.for === 'funds' || wait.for === 'tenant') return true;
  return (
    (wait.for === 'start' || wait.for === 'calling_hours' || wait.for === 'retry') &&
    (wait.until ?? 0) > Date.now() + LULL_MS
  );
}
