import { asJson, type Db, oneRow, rows } from '../platform/db';
import { search, type Slice } from '../platform/search';

export const ACTION_RESULTS = ['done', 'refused', 'failed', 'unknown'] as const;

/** Whom and what an action concerns. */
export interface Target {
  tenantId: string | null;
  subject: string | null;
}

/** A request to change something, and whose key made it. */
export interface Action extends Target {
  keyId: string;
  keyName: string;
  request: string;
  summary: string;
  details: Record<string, unknown>;
}

export interface StoredAction extends Action {
  id: number;
  askedAt: Date;
  /** What people know its subject by, while that exists. */
  subjectName: string | null;
  result: (typeof ACTION_RESULTS)[number];
}

export async function beginAction(db: Db, action: Action): Promise<number> {
  const { keyId, keyName, request, summary, tenantId, subject, details } = action;
  const { id } = await oneRow<{ id: number }>(
    db,
    `INSERT INTO actions (key_id, key_name, request, summary, tenant_id, subject, details)
     VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id`,
    [keyId, keyName, request, summary, tenantId, subject, asJson(details)],
  );
  return id;
}

export async function endAction(
  db: Db,
  id: number,
  result: StoredAction['result'],
  { tenantId, subject }: Target,
): Promise<void> {
  await rows(db, 'UPDATE actions SET result = $2, tenant_id = $3, subject = $4 WHERE id = $1', [
    id,
    result,
    tenantId,
    subject,
  ]);
}

/** Newest first. */
export function listActions(
  db: Db,
  { tenant, subject, key }: Partial<Record<'tenant' | 'subject' | 'key', string | undefined>>,
  { limit, after }: Slice,
): Promise<StoredAction[]> {
  return search(
    db,
    `SELECT id, asked_at AS "askedAt", key_id AS "keyId", key_name AS "keyName", request, summary,
       tenant_id AS "tenantId", subject, details, result, coalesce(
         (SELECT name FROM campaigns WHERE id = subject), (SELECT phone FROM calls WHERE id = subject COLLATE "C"),
         (SELECT from_phone FROM messages WHERE id = subject COLLATE "C"), (SELECT name FROM api_keys WHERE id = subject),
         (SELECT substring(url FROM '//(?:[^/]*@)?([^/]*)') FROM webhook_endpoints WHERE id = subject COLLATE "C")
       ) AS "subjectName"
     FROM actions
     WHERE ($1::text IS NULL OR tenant_id = $1) AND ($2::text IS NULL OR subject = $2)
       AND ($3::text IS NULL OR key_id = $3) AND ($4::bigint IS NULL OR id < $4)
     ORDER BY id DESC LIMIT $5`,
    [tenant, subject, key, after, limit],
  );
}
