import { type Db, firstRow, rows, type Tx } from '../platform/db';
import { Refusal } from '../platform/errors';

/** Gives numbers to a tenant. One that it has already is no error; one that another tenant has is. */
export async function addNumbers(tx: Tx, tenantId: string, phones: string[]): Promise<void> {
  await rows(
    tx,
    `INSERT INTO tenant_numbers (phone, tenant_id) SELECT phone, $1 FROM unnest($2::text[]) AS phone ORDER BY phone
     ON CONFLICT DO NOTHING`,
    [tenantId, phones],
  );
  const taken = await firstRow<{ phone: string; owner: string }>(
    tx,
    'SELECT phone, tenant_id AS owner FROM tenant_numbers WHERE phone = ANY ($2) AND tenant_id <> $1',
    [tenantId, phones],
  );
  if (taken)
    throw new Refusal(
      `${taken.phone} belongs to tenant "${taken.owner}". Remove it there first.`,
      'conflict',
    );
}

export async function removeNumber(db: Db, tenantId: string, phone: string): Promise<void> {
  const user = await firstRow<{ id: string }>(
    db,
    `SELECT id FROM campaigns
     WHERE state IN ('scheduled', 'running', 'waiting', 'paused') AND tenant_id = $1 AND definition -> 'from' ? $2`,
    [tenantId, phone],
  );
  if (user)
    throw new Refusal(`Campaign ${user.id} calls from ${phone}. Let it finish, or cancel it.`, 'conflict');
  const removed = await rows(
    db,
    'DELETE FROM tenant_numbers WHERE tenant_id = $1 AND phone = $2 RETURNING 1',
    [tenantId, phone],
  );
  if (removed.length === 0)
    throw new Refusal(`${phone} is not a number of tenant "${tenantId}".`, 'not_found');
}
