import { type Db, firstRow } from '../platform/db';
import { recordOptOut } from '../permission/do-not-call';

export interface Press {
  callId: string;
  digit: string;
  at: Date;
}

/** Puts the contact on the do-not-call list, if that is what the key means in this call's script. */
export async function honourOptOutKey(db: Db, { callId, digit, at }: Press): Promise<void> {
  const call = await firstRow<{
    tenantId: string;
    phone: string;
    id: string;
    campaignId: string | null;
    reference: string | null;
  }>(
    db,
    `SELECT tenant_id AS "tenantId", phone, id, campaign_id AS "campaignId",
       (SELECT definition ->> 'reference' FROM campaigns WHERE campaigns.id = campaign_id COLLATE "default") AS reference
     FROM calls WHERE id = $1 AND script -> 'keys' -> $2::text ->> 'optOut' = 'true'`,
    [callId, digit],
  );
  if (call) await recordOptOut(db, { ...call, source: 'key', at, call });
}
