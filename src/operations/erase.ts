import { rows, type Tx } from '../platform/db';
import { ERASED, type Person, withoutMention } from '../platform/erasure';

/** Who asked for what, when, and with what result stays on record. */
const ANONYMOUS = `details = details - '{to, name, reference, reason}'::text[],
  request = regexp_replace(request, '(/do-not-call/)(?!import$).+', '\\1${ERASED}'),
  subject = CASE WHEN request NOT LIKE '%/do-not-call/%' THEN subject END`;

/** The operator's key acts for the default tenant unless it names another. */
const TENANT = `coalesce(tenant_id, 'default')`;

/** For single calls and texts, whose name and reference may tell who they were for. */
export async function eraseRequestsFor(tx: Tx, campaignIds: string[]): Promise<void> {
  if (campaignIds.length === 0) return;
  await rows(tx, `UPDATE actions SET ${ANONYMOUS} WHERE subject = ANY ($1)`, [campaignIds]);
}

/** Clears the record of actions, cached replies and the results of jobs. `ids` are those of the person's calls and single calls. */
export async function eraseRequestsAbout(
  tx: Tx,
  { tenantId, mention }: Person,
  ids: string[],
): Promise<void> {
  await rows(
    tx,
    `UPDATE actions SET ${ANONYMOUS} WHERE ($1::text IS NULL OR ${TENANT} = $1) AND (request ~ $2 OR details::text ~ $2)`,
    [tenantId, mention],
  );
  // The key stays spent, so a repeat still rings nobody. The operator's replies may be about any tenant.
  await rows(
    tx,
    `UPDATE idempotency_keys SET reply = NULL WHERE ($1::text IS NULL OR owner IN ($1, ''))
       AND (reply ~ $2 OR substring(reply FROM '^\\{"id":"(\\w+)"') = ANY ($3))`,
    [tenantId, mention, ids],
  );
  await rows(
    tx,
    `UPDATE jobs SET result = ${withoutMention('result::text', '$2')}::json
     WHERE ($1::text IS NULL OR coalesce(tenant_id, $1) = $1) AND result::text ~ $2`,
    [tenantId, mention],
  );
}

/** Returns one item for each action that named a person. */
export function eraseOldActions(tx: Tx, tenantId: string, before: Date, most: number): Promise<unknown[]> {
  return rows(
    tx,
    `UPDATE actions SET ${ANONYMOUS} WHERE id = ANY (ARRAY(
       SELECT id FROM actions WHERE ${TENANT} = $1 AND asked_at < $2
         AND (details ? 'to' OR (request LIKE 'DELETE /v1/do-not-call/%' AND subject IS NOT NULL)) LIMIT $3
     )) RETURNING 1`,
    [tenantId, before, most],
  );
}
