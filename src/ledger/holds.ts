import { type Db, rows } from '../platform/db';
import type { Micros } from '../platform/money';

export async function callsWithHolds(db: Db): Promise<string[]> {
  return (await rows<{ id: string }>(db, 'SELECT call_id AS id FROM ledger_holds')).map(({ id }) => id);
}

/** Frees these calls' funds with no charge. Returns the holds that were still there. */
export function releaseHolds(
  db: Db,
  callIds: string[],
): Promise<{ callId: string; tenantId: string; amount: Micros }[]> {
  return rows(
    db,
    'DELETE FROM ledger_holds WHERE call_id = ANY ($1) RETURNING call_id AS "callId", tenant_id AS "tenantId", amount',
    [callIds],
  );
}
