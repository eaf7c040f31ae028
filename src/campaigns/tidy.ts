import type { Context } from '../context';
import { firstRow, rows, transaction } from '../platform/db';
import { dropDraft } from './drafts';
import { dropLaunchedForm } from './forms/store';
import { keepTallies } from './tallies';

/** Keeps the tallies close behind the calls, and removes day-old drafts and the forms of day-old campaigns. */
export async function tidyCampaigns({ db }: Context): Promise<'more' | undefined> {
  let more = await transaction(db, async (tx) => {
    const draft = await firstRow<{ id: string }>(
      tx,
      `SELECT id FROM campaigns WHERE state = 'draft' AND created_at < now() - interval '1 day'
       LIMIT 1 FOR UPDATE SKIP LOCKED`,
    );
    if (draft) await dropDraft(tx, draft.id);
    return draft !== undefined;
  });
  if (await transaction(db, dropLaunchedForm)) more = true;
  for (const { id } of await rows<{ id: string }>(db, 'SELECT DISTINCT campaign_id AS id FROM stale_tallies'))
    if (await keepTallies(db, id)) more = true;
  return more ? 'more' : undefined;
}
