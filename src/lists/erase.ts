import { type Db, oneRow, type Tx } from '../platform/db';
import type { Person } from '../platform/erasure';

// A saved list does not know which of its columns will be called, so a row that has the number anywhere is theirs.
const THEIRS = `list_id = ANY (ARRAY(SELECT id FROM lists WHERE $1::text IS NULL OR tenant_id = $1)) AND cells::text ~ $2`;

export async function countListRows(db: Db, { tenantId, mention }: Person): Promise<number> {
  const query = `SELECT count(*) AS count FROM list_rows WHERE ${THEIRS}`;
  return (await oneRow<{ count: number }>(db, query, [tenantId, mention])).count;
}

/** Returns how many there were. */
export async function eraseListRows(tx: Tx, { tenantId, mention }: Person): Promise<number> {
  const { count } = await oneRow<{ count: number }>(
    tx,
    `WITH erased AS (DELETE FROM list_rows WHERE ${THEIRS} RETURNING list_id), counted AS (
       UPDATE lists SET row_count = greatest(0, row_count - (SELECT count(*) FROM erased WHERE list_id = id))
       WHERE id IN (SELECT list_id FROM erased)
     )
     SELECT count(*) AS count FROM erased`,
    [tenantId, mention],
  );
  return count;
}
