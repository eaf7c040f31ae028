import type { Facts } from '../conversation/facts';
import type { Result } from '../conversation/result';
import { firstRow, rows, type Tx } from '../platform/db';
import { type Call, loadCall } from './store';

/** The lock comes before the read, so an event is either in this log or finds the call settled. */
export async function lockCall(tx: Tx, id: string): Promise<Call & { provisionalUntil: number | null }> {
  const locked = await firstRow<{ until: Date | null }>(
    tx,
    'SELECT doubt_until AS until FROM calls WHERE id = $1 FOR UPDATE',
    [id],
  );
  return { ...(await loadCall(tx, id)), provisionalUntil: locked?.until?.getTime() ?? null };
}

export interface Stamp {
  settledAt: number;
  provisionalUntil: number | null;
  revision: number;
}

/** The first time, this frees the call's channel. */
export async function writeResult(
  tx: Tx,
  call: Call,
  { main, carrierCost }: Facts,
  result: Result,
  stamp: Stamp,
): Promise<void> {
  const time = (ms: number | null | undefined): Date | null => (ms ? new Date(ms) : null);
  await rows(
    tx,
    `UPDATE calls SET settled_at = $2, doubt_until = $3, revision = $4, placed = $5, outcome = $6, reason = $7, key = $8,
       answer = $9, talk_secs = $10, price = $11, answered_at = $12, ended_at = $13, carrier_cost = $14,
       control_id = coalesce(control_id, $15), sip_code = $16, blocked = $17, last_step = $18
     WHERE id = $1`,
    [
      ...[call.id, time(stamp.settledAt), time(stamp.provisionalUntil), stamp.revision],
      ...[
        result.placed,
        result.outcome,
        result.reason,
        result.key,
        result.answer,
        result.talkSecs,
        result.price,
      ],
      ...[
        time(main.talk?.from),
        time(main.endedAt),
        carrierCost,
        main.controlId,
        result.sipCode,
        result.blocked,
        result.lastStep,
      ],
    ],
  );
}
