import { factsOf } from '../conversation/facts';
import { wordsSaid } from '../conversation/transcript';
import { type Db, rows } from '../platform/db';
import type { Speech } from '../telnyx/commands';
import { isErasedCall } from './erase';
import { loadCalls } from './store';

/** The prompts that began to play on each call: from its log, or as they were kept when it was sealed. An erased call has none. */
export async function wordsOfCalls(db: Db, ids: string[]): Promise<Map<string, Speech[]>> {
  const found = await rows<{ id: string; said: Speech[] | null }>(
    db,
    `SELECT id, said FROM calls kept WHERE id = ANY ($1) AND NOT ${isErasedCall('kept.id')}`,
    [ids],
  );
  const words = new Map(found.map(({ id, said }) => [id, said ?? []]));
  const logged = await loadCalls(
    db,
    found.flatMap(({ id, said }) => (said ? [] : id)),
  );
  for (const { id, log, script } of logged) words.set(id, wordsSaid(factsOf(log), script));
  return words;
}
