import type { Context } from '../context';
import { firstRow, rows, transaction } from '../platform/db';
import { startLoop, type Stoppable } from '../platform/loop';
import { dropDraft } from './drafts';
import { keepTallies } from './tallies';

const EVERY_MS = 10_000;

export function startCampaignUpkeep(context: Context): Stoppable {
  return startLoop({ name: 'campaign upkeep', everyMs: EVERY_MS, log: context.log }, () => keepUp(context));
}

/** Keeps the tallies close behind the calls, and removes a draft that was left for a day. */
export async function keepUp({ db }: Context): Promise<'more' | undefined> {
  let more = await transaction(db, async (tx) => {
    const draft = await firstRow<{ id: string }>(
      tx,
      `SELECT id FROM campaigns WHERE state = 'draft' AND created_at < now() - interval '1 day'
       LIMIT 1 FOR UPDATE SKIP LOCKED`,
    );
    if (draft) await dropDraft(tx, draft.id);
    return draft !== undefined;
  });
  for (const { id } of await rows<{ id: string }>(db, 'SELECT DISTINCT campaign_id AS id FROM stale_tallies'))
    if (await keepTallies(db, id)) more = true;
  return more ? 'more' : undefined;
}
