import { rows, type Tx } from '../platform/db';

/** Returns those that were enabled. Their events wait. */
export async function disableEndpoints(tx: Tx): Promise<string[]> {
  const sql = 'UPDATE webhook_endpoints SET enabled = false WHERE enabled RETURNING id';
  return (await rows<{ id: string }>(tx, sql)).map(({ id }) => id);
}

export async function enableEndpoints(tx: Tx, ids: string[]): Promise<void> {
  await rows(tx, 'UPDATE webhook_endpoints SET enabled = true WHERE id = ANY ($1)', [ids]);
}
