import type { Pool } from 'pg';
import { type Db, rows, transaction } from '../platform/db';
import type { Timing } from '../platform/timing';
import { freeSender, lockHeldSenders } from './held-senders';
import type { TextId } from './revise';
import { holdsLapseBefore } from './text-charges';

const UNPROBED_MS = 24 * 3_600_000;

/** Texts whose sender has died, whose contact has waited long enough, or whose funds have been held long enough. */
export function overdueTexts(db: Db, timing: Timing, limit: number): Promise<TextId[]> {
  const ago = (ms: number): Date => new Date(Date.now() - ms);
  const where = (condition: string): string =>
    `(SELECT id, tenant_id AS "tenantId" FROM outgoing_texts WHERE ${condition} LIMIT $4)`;
  return rows(
    db,
    `${where("state = 'sending' AND sent_at < $1")} UNION ${where('awaited AND sent_at < $2')}
     UNION ${where('hold > 0 AND sent_at < $3')}`,
    [ago(timing.requestMs + timing.marginMs), ago(timing.reportMs), holdsLapseBefore(), limit],
  );
}

/** A held number with no text to probe it would keep its alert for ever. If the fault is still there, its next text shows it. */
export async function forgetIdleSenders(db: Pool): Promise<void> {
  const before = new Date(Date.now() - UNPROBED_MS);
  const tenants = await rows<{ id: string }>(
    db,
    'SELECT DISTINCT tenant_id AS id FROM held_senders WHERE tried_at < $1',
    [before],
  );
  for (const { id } of tenants) {
    await transaction(db, async (tx) => {
      for (const held of await lockHeldSenders(tx, id)) if (held.triedAt < before) await freeSender(tx, held);
    });
  }
}
