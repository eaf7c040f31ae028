import type { Readable } from 'node:stream';
import type { Context } from '../context';
import { rows } from '../platform/db';
import { Refusal } from '../platform/errors';
import type { Definition } from './definition';
import { createDraft, orDiscard } from './drafts';
import { importContacts } from './import';
import { type Campaign, findStarted } from './store';

/** Makes a draft whose start updates this campaign's list, whether or not that was started with a key. */
export async function draftUpdate(
  context: Context,
  campaign: Campaign,
  file: Readable,
  changes: Partial<Definition>,
): Promise<string> {
  const { tenantId, definition, identity, key } = campaign;
  const latest = await findStarted(context.db, identity);
  if (campaign.state === 'draft')
    throw new Refusal('This is still a draft. Upload its contacts again instead.', 'conflict');
  if (latest?.id !== campaign.id)
    throw new Refusal(
      'The same campaign has been started again since. Update the list of that one.',
      'conflict',
    );
  // Only a draft with a key has its rows compared.
  const id = await createDraft(context, tenantId, { ...definition, ...changes }, { key: key ?? campaign.id });
  await orDiscard(context, id, async () => {
    await importContacts(context, id, file);
    await rows(context.db, `UPDATE campaigns SET identity = $2 WHERE id = $1 AND state = 'draft'`, [
      id,
      identity,
    ]);
  });
  return id;
}
