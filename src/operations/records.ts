import { clearAlertById } from '../platform/alerts';
import { type Db, firstRow, oneRow } from '../platform/db';
import { Refusal } from '../platform/errors';
import { search, type Slice } from '../platform/search';
import type { Report } from '../reconcile/checks';

// What the installation has noted about itself. Every list is newest first.

export interface StoredAlert {
  id: number;
  kind: string;
  subject: string;
  message: string;
  raisedAt: Date;
  clearedAt: Date | null;
}

const ALERT = 'id, kind, subject, message, raised_at AS "raisedAt", cleared_at AS "clearedAt"';

export function listAlerts(
  db: Db,
  { all }: { all: boolean },
  { limit, after }: Slice,
): Promise<StoredAlert[]> {
  return search(
    db,
    `SELECT ${ALERT} FROM alerts WHERE ($1 OR cleared_at IS NULL) AND ($2::bigint IS NULL OR id < $2)
     ORDER BY id DESC LIMIT $3`,
    [all, after, limit],
  );
}

/** If its cause comes back, it is raised again. */
export async function dismissAlert(db: Db, id: string): Promise<StoredAlert> {
  const isId = /^\d{1,15}$/.test(id);
  if (isId) await clearAlertById(db, id);
  const alert = isId && (await firstRow<StoredAlert>(db, `SELECT ${ALERT} FROM alerts WHERE id = $1`, [id]));
  if (!alert) throw new Refusal(`There is no alert ${id}.`, 'not_found');
  return alert;
}

export interface Repair {
  id: number;
  kind: string;
  subject: string;
  callId: string | null;
  evidence: unknown;
  repairedAt: Date;
}

export function listRepairs(
  db: Db,
  { kind, call }: { kind?: string | undefined; call?: string | undefined },
  { limit, after }: Slice,
): Promise<Repair[]> {
  return search(
    db,
    `SELECT id, kind, subject, call_id AS "callId", evidence, repaired_at AS "repairedAt" FROM repairs
     WHERE ($1::text IS NULL OR kind = $1) AND ($2::text IS NULL OR call_id = $2) AND ($3::bigint IS NULL OR id < $3)
     ORDER BY id DESC LIMIT $4`,
    [kind, call, after, limit],
  );
}

export interface UnmatchedEvent {
  key: string;
  type: string;
  occurredAt: Date;
  receivedAt: Date;
  recovered: boolean;
  controlId: string | null;
  body: Buffer;
}

export function listUnmatchedEvents(db: Db, { limit, after }: Slice): Promise<UnmatchedEvent[]> {
  return search(
    db,
    `SELECT key, type, occurred_at AS "occurredAt", received_at AS "receivedAt", recovered,
       meaning ->> 'controlId' AS "controlId", body
     FROM events WHERE call_id IS NULL AND type LIKE 'call.%'
       AND ($1::text IS NULL OR (received_at, key) < (SELECT received_at, key FROM events WHERE key = $1))
     ORDER BY received_at DESC, key DESC LIMIT $2`,
    [after, limit],
  );
}

export interface LastReconciliation {
  lastRunAt: Date | null;
  lastSuccessAt: Date | null;
  report: Report | null;
}

export function lastReconciliation(db: Db): Promise<LastReconciliation> {
  return oneRow(
    db,
    'SELECT last_run_at AS "lastRunAt", last_success_at AS "lastSuccessAt", last_report AS report FROM reconciliation',
  );
}
