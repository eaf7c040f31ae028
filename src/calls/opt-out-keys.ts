import { factsOf } from '../conversation/facts';
import { optOutKeysOf, optOutOf } from '../conversation/responses';
import type { Script } from '../conversation/script';
import { loadCall } from './store';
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
    script: Script;
  }>(
    db,
    `SELECT tenant_id AS "tenantId", phone, id, script, campaign_id AS "campaignId",
       (SELECT definition ->> 'reference' FROM campaigns WHERE campaigns.id = campaign_id COLLATE "default") AS reference
     FROM calls WHERE id = $1`,
    [callId],
  );
  if (!call || !optOutKeysOf(call.script).includes(digit)) return;
  const { script, ...caller } = call;
  // In a flow it depends on the step, which only the whole log is sure of.
  if (script.flow && !optOutOf(factsOf((await loadCall(db, callId)).log), script)) return;
  await recordOptOut(db, { ...caller, source: 'key', at, call: caller });
}
