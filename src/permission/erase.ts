import { type Db, oneRow, rows, type Tx } from '../platform/db';
import { hashOf, type Person } from '../platform/erasure';

const THEIRS = 'phone = $2 AND ($1::text IS NULL OR tenant_id = $1)';

export async function countOptOuts(db: Db, { tenantId, phone }: Person): Promise<number> {
  const query = `SELECT count(*) AS count FROM do_not_call WHERE ${THEIRS} AND NOT lifted`;
  return (await oneRow<{ count: number }>(db, query, [tenantId, phone])).count;
}

/** An entry that blocks goes on blocking, under the number's keyed hash. */
export async function hashOptOuts(tx: Tx, { tenantId, phone }: Person): Promise<void> {
  await rows(
    tx,
    `WITH plain AS (DELETE FROM do_not_call WHERE ${THEIRS} RETURNING *)
     INSERT INTO do_not_call AS d (phone, tenant_id, source, changed_at, recorded_at)
     SELECT ${hashOf('$2')}, tenant_id, source, changed_at, recorded_at FROM plain WHERE NOT lifted
     ON CONFLICT (phone, coalesce(tenant_id, ''), source) DO UPDATE SET lifted = false, changed_at = excluded.changed_at`,
    [tenantId, phone],
  );
}

export async function dropDoNotCallList(tx: Tx, tenantId: string): Promise<void> {
  await rows(tx, `DELETE FROM do_not_call WHERE coalesce(tenant_id, '') = $1`, [tenantId]);
}
