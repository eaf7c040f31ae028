import { asJson, type Db, oneRow, rows, type Tx } from '../platform/db';
import type { NewCall } from './admitted';

// What a restored database needs of its calls.

export async function oldestLiveAdmission(db: Db): Promise<Date | null> {
  const sql = 'SELECT min(admitted_at) AS at FROM calls WHERE settled_at IS NULL';
  return (await oneRow<{ at: Date | null }>(db, sql)).at;
}

/** Live calls were the original's to finish. With these findings in its log, no command is ever sent for one. */
export async function letGoOfCalls(tx: Tx): Promise<number> {
  await rows(
    tx,
    `INSERT INTO call_findings (call_id, kind, leg, found_at, detail)
     SELECT id, kind, leg, now(), 'a backup was restored' FROM calls,
       (VALUES ('withdrawn', 'main'), ('presumed_ended', 'main'), ('presumed_ended', 'transfer')) AS finding (kind, leg)
     WHERE settled_at IS NULL AND CASE
       WHEN kind = 'withdrawn' THEN dialed_at IS NULL
       WHEN leg = 'transfer' THEN EXISTS (SELECT FROM call_commands WHERE call_id = id AND step = 'transfer')
       ELSE true END
     ON CONFLICT DO NOTHING`,
  );
  return (await rows(tx, 'SELECT FROM calls WHERE settled_at IS NULL')).length;
}

/** Whether any of these calls has no command on record. */
export async function anyWithoutCommands(db: Db, callIds: string[]): Promise<boolean> {
  const found = await rows(
    db,
    `SELECT FROM unnest($1::text[]) AS wanted
     WHERE NOT EXISTS (SELECT FROM call_commands WHERE call_id = wanted) LIMIT 1`,
    [callIds],
  );
  return found.length > 0;
}

/** An event that carries a step's mark shows that the step's command was accepted. */
export async function inferCommands(db: Db, callId: string): Promise<void> {
  await rows(
    db,
    `INSERT INTO call_commands (call_id, step, sends, first_sent_at, last_sent_at, result)
     SELECT call_id, meaning ->> 'step', 1, min(occurred_at), min(occurred_at), 'accepted'
     FROM events WHERE call_id = $1 AND meaning ->> 'step' IS NOT NULL GROUP BY 1, 2
     ON CONFLICT DO NOTHING`,
    [callId],
  );
}

type MissedCall = Omit<NewCall, 'hold' | 'probe' | 'dialBy'> & { tenantId: string; campaignId: string };

/** The row goes in as settled and never placed, so that settling it is a correction: no hold, and no overdraft. */
export async function insertMissedCall(db: Db, call: MissedCall): Promise<void> {
  const { id, tenantId, campaignId, line, step, phone, callerId, script, tariff } = call;
  await rows(
    db,
    `INSERT INTO calls (id, tenant_id, campaign_id, line, campaign_step, phone, caller_id, script, tariff, hold, placed,
       outcome, admitted_at, dialed_at, settled_at)
     SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, 0, false, 'cancelled', min(occurred_at), min(occurred_at), max(occurred_at)
     FROM events WHERE call_id = $1`,
    [id, tenantId, campaignId, line, step, phone, callerId, asJson(script), asJson(tariff)],
  );
}
