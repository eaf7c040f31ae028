import { type Db, oneRow, rows } from '../platform/db';

// What the watcher and reconciliation ask about calls.

export interface LiveCall {
  id: string;
  admittedAt: Date;
  /** We know its control id. */
  named: boolean;
  transferring: boolean;
  /** When we first had a sign of an end of one of its legs. */
  endSeenAt: Date | null;
}

export function liveCalls(db: Db): Promise<LiveCall[]> {
  return rows(
    db,
    `SELECT id, admitted_at AS "admittedAt", control_id IS NOT NULL AS named,
       EXISTS (SELECT FROM call_commands WHERE call_id = calls.id AND step = 'transfer') AS transferring,
       least((SELECT min(received_at) FROM events WHERE call_id = calls.id AND type = 'call.hangup'),
         (SELECT min(found_at) FROM call_findings WHERE call_id = calls.id AND kind = 'ended')) AS "endSeenAt"
     FROM calls WHERE settled_at IS NULL`,
  );
}

export interface KnownCall {
  id: string;
  live: boolean;
  /** The carrier has shown its end. */
  ended: boolean;
  controlId: string | null;
}

export async function knownCalls(db: Db, ids: string[]): Promise<Map<string, KnownCall>> {
  const known = await rows<KnownCall>(
    db,
    `SELECT id, settled_at IS NULL AS live, ended_at IS NOT NULL AS ended, control_id AS "controlId"
     FROM calls WHERE id = ANY ($1)`,
    [ids],
  );
  return new Map(known.map((call) => [call.id, call]));
}

export async function knownControlIds(db: Db, controlIds: string[]): Promise<Set<string>> {
  const known = await rows<{ id: string }>(
    db,
    'SELECT control_id AS id FROM calls WHERE control_id = ANY ($1)',
    [controlIds],
  );
  return new Set(known.map(({ id }) => id));
}

/** Those of these numbers that we have called from, or been called at. */
export async function callerIdsAmong(db: Db, numbers: string[]): Promise<string[]> {
  const used = await rows<{ number: string }>(
    db,
    `SELECT number FROM unnest($1::text[]) AS number
     WHERE number = (SELECT min(caller_id) FROM calls WHERE caller_id >= number)`,
    [numbers],
  );
  return used.map(({ number }) => number);
}

/** A call is live, or a result still waits for its events. */
export async function anyCallIsOpen(db: Db): Promise<boolean> {
  const { open } = await oneRow<{ open: boolean }>(
    db,
    'SELECT EXISTS (SELECT FROM calls WHERE settled_at IS NULL) OR EXISTS (SELECT FROM calls WHERE doubt_until > now()) AS open',
  );
  return open;
}
