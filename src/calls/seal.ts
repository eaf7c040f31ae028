import { asJson, rows, type Tx } from '../platform/db';
import { wordsOfCalls } from './words';

/**
 * For calls whose log is about to lose events. No later event changes their outcome or their charge, and the words that
 * went out are kept, since only the whole log shows them.
 */
export async function sealCalls(tx: Tx, callIds: string[]): Promise<void> {
  const open = await rows<{ id: string }>(
    tx,
    'SELECT id FROM calls WHERE id = ANY ($1) AND NOT sealed ORDER BY id FOR UPDATE',
    [callIds],
  );
  const ids = open.map(({ id }) => id);
  await rows(
    tx,
    'UPDATE calls SET sealed = true, doubt_until = NULL, said = $2::jsonb -> id WHERE id = ANY ($1)',
    [ids, asJson(Object.fromEntries(await wordsOfCalls(tx, ids)))],
  );
}
