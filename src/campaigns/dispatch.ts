import { startCallWorkflow } from '../calls/workflow-control';
import type { Context } from '../context';
import { rows } from '../platform/db';
import { pause } from '../platform/loop';
import { countWorkers } from '../platform/workers';
import { admit } from './admission/admit';
import type { CampaignState } from './store';
import type { Wait } from './waits';

export interface Lull {
  state: CampaignState;
  over: boolean;
  wait?: Wait | undefined;
}

/** Notices only hurry things up: Postgres is looked at this often whatever happens. */
const POLL_MS = 1000;
/** A wait this long is handed to a durable timer. */
const LULL_MS = 15_000;
const RECOUNT_MS = 5000;

/** Admits contacts and starts their workflows as channels free up, until the campaign has nothing to do for a while. */
export async function dispatch(context: Context, campaignId: string, cancelled: AbortSignal): Promise<Lull> {
  const start = starter(context);
  await start(await undialedCalls(context, campaignId));

  let noticed = new AbortController();
  const unsubscribe = context.notices.subscribe(() => noticed.abort());
  try {
    for (;;) {
      cancelled.throwIfAborted();
      context.draining.signal.throwIfAborted();
      noticed = new AbortController();
      const { callIds, state, wait, over = false } = await admit(context, campaignId);
      await start(callIds);
      if (over) context.notices.publish();
      if (over || isLull(state, wait)) return { state, over, wait };
      // A channel that frees up does not shorten a wait for the dial rate.
      if (wait)
        await pause(
          Math.min(POLL_MS, (wait.until ?? Infinity) - Date.now()),
          wait.for === 'pace' ? undefined : noticed.signal,
        );
    }
  } finally {
    unsubscribe();
  }
}

/** An eager start saves a state transition but keeps the call on this worker, so it is only for a worker that is alone. */
function starter(context: Context): (callIds: string[]) => Promise<void> {
  let counted = { at: 0, alone: true };
  return async (callIds) => {
    if (callIds.length > 0 && Date.now() - counted.at > RECOUNT_MS) {
      counted = { at: Date.now(), alone: (await countWorkers(context.temporal, context.installation)) <= 1 };
    }
    await Promise.all(callIds.map((id) => startCallWorkflow(context, id, { eager: counted.alone })));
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

/** An earlier dispatcher may have died between admitting calls and starting their workflows. */
async function undialedCalls({ db }: Context, campaignId: string): Promise<string[]> {
  const calls = await rows<{ id: string }>(
    db,
    'SELECT id FROM calls WHERE campaign_id = $1 AND settled_at IS NULL AND dialed_at IS NULL',
    [campaignId],
  );
  return calls.map(({ id }) => id);
}
