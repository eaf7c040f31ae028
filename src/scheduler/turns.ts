import { startCallWorkflow } from '../calls/workflow-control';
import type { Context } from '../context';
import { rows } from '../platform/db';
import { countWorkers } from '../platform/workers';
import { type Admission, admit } from './admission/admit';

// What campaigns and single calls share: a turn at admission, and the start of the calls that it admits.

/** Notices only hurry things up: Postgres is looked at this often whatever happens. */
export const POLL_MS = 1000;
const RECOUNT_MS = 5000;
const IDLE_TURN_MS = 25;
/** Less than the lease of a campaign that waits for a channel. */
const LONGEST_PAUSE_MS = 3000;

/** The pause that keeps this many waiters to a few dozen fruitless turns a second between them. */
export const crowdPauseMs = (waiters: number): number => Math.min(LONGEST_PAUSE_MS, waiters * IDLE_TURN_MS);

export async function takeTurn(context: Context, campaignId: string): Promise<Admission> {
  const admission = await admit(context, campaignId);
  if (admission.nextUp) context.notices.publish({ about: 'campaign', campaignId: admission.nextUp });
  return admission;
}

/** An eager start saves a state transition but keeps the call on this worker, so it is only for a worker that is alone. */
export function callStarter(context: Context): (callIds: string[]) => Promise<void> {
  let counted = { at: 0, alone: true };
  return async (callIds) => {
    if (callIds.length > 0 && Date.now() - counted.at > RECOUNT_MS) {
      counted = { at: Date.now(), alone: (await countWorkers(context.temporal, context.installation)) <= 1 };
    }
    await Promise.all(callIds.map((id) => startCallWorkflow(context, id, { eager: counted.alone })));
  };
}

/** A worker may have died between admitting calls and starting their workflows. `among` is SQL, with `value` as $1. */
export async function undialedCalls({ db }: Context, among: string, value: unknown): Promise<string[]> {
  const calls = await rows<{ id: string }>(
    db,
    `SELECT id FROM calls WHERE settled_at IS NULL AND dialed_at IS NULL AND ${among}`,
    [value],
  );
  return calls.map(({ id }) => id);
}
