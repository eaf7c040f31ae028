import type { Calling } from '../conversation/callback-script';
import type { Tariff } from '../conversation/pricing';
import { CALLBACK_DAYS, type Script } from '../conversation/script';
import { asJson, type Db, firstRow, rows, type Tx } from '../platform/db';
import type { Micros } from '../platform/money';
import type { LegIds } from '../telnyx/events';
import { recordFinding } from './store';

// The rows of calls to our own numbers.

export type Incoming = LegIds & { controlId: string; from: string; to: string };

export interface Callback {
  id: string;
  /** Live, or turned away. One that was taken and has ended is neither. */
  state: 'live' | 'refused' | 'ended';
}

export function findCallback(db: Db, controlId: string): Promise<Callback | undefined> {
  return firstRow(
    db,
    `SELECT id, CASE WHEN settled_at IS NULL THEN 'live' WHEN outcome = 'rejected' THEN 'refused' ELSE 'ended' END AS state
     FROM calls WHERE control_id = $1 AND direction = 'inbound'`,
    [controlId],
  );
}

/** The tenant's campaign that last rang this caller from the number that they are calling. */
export async function lastCampaignToRing(
  db: Db,
  tenantId: string,
  { from, to }: Incoming,
): Promise<Calling | undefined> {
  const last = await firstRow<{ definition: Calling }>(
    db,
    `SELECT definition FROM calls JOIN campaigns ON campaigns.id = campaign_id
     WHERE phone = $1 AND caller_id = $2 AND calls.tenant_id = $3 AND placed AND admitted_at > now() - make_interval(days => $4)
     ORDER BY admitted_at DESC LIMIT 1`,
    [from, to, tenantId, CALLBACK_DAYS],
  );
  return last?.definition;
}

export async function insertCallback(
  tx: Tx,
  { from, to, controlId, legId, sessionId }: Incoming,
  {
    id,
    tenantId,
    script,
    tariff,
    hold,
  }: { id: string; tenantId: string; script: Script; tariff: Tariff; hold: Micros },
): Promise<void> {
  await rows(
    tx,
    `INSERT INTO calls (id, tenant_id, direction, phone, caller_id, control_id, leg_id, session_id, script, tariff, hold)
     VALUES ($1, $2, 'inbound', $3, $4, $5, $6, $7, $8, $9, $10)`,
    [id, tenantId, from, to, controlId, legId, sessionId, asJson(script), tariff, hold],
  );
}

/** Settles a callback that is not to be answered. */
export async function turnAway(tx: Tx, callId: string, reason: string): Promise<void> {
  await recordFinding(tx, callId, { kind: 'withdrawn', leg: 'main', detail: reason });
  await rows(
    tx,
    `UPDATE calls SET settled_at = now(), revision = 1, outcome = 'rejected', reason = $2 WHERE id = $1`,
    [callId, reason],
  );
}
