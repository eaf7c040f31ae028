import type { Redis } from 'ioredis';
import { recordTextedChoices } from '../permission/do-not-call';
import { type Db, rows, type Tx } from '../platform/db';
import { ERASED, type Person, type RowId, rowIds, withoutNumbers } from '../platform/erasure';
import { hint } from '../platform/redis';
import { fingerprintKey } from './suspected-duplicates';

export interface FoundText<Id> {
  id: Id;
  /** It is being sent, or has yet to be read and charged. */
  live: boolean;
  ourNumber: string;
}

export interface FoundTexts {
  received: FoundText<string>[];
  sent: FoundText<number>[];
}

const RECEIVED = 'id, handled_at IS NULL AS live, to_phone AS "ourNumber" FROM messages';
const SENT = `id, state = 'sending' AS live, from_phone AS "ourNumber" FROM outgoing_texts`;
const UNREVIEWED = `intent = 'unclear' AND reviewed_at IS NULL`;

/** The texts to these rows and the replies from them, at whichever number, and any other with this person. */
export async function findTexts(db: Db, contacts: RowId[], person?: Person): Promise<FoundTexts> {
  const wanted = [JSON.stringify(contacts), person?.phone, person?.tenantId];
  const ofTenant = '($3::text IS NULL OR tenant_id = $3)';
  // One that waits for review holds its sender's number. Only an erasure of that very number may end that.
  const received = await rows<FoundText<string>>(
    db,
    `SELECT ${RECEIVED} WHERE id = ANY (ARRAY(SELECT message_id FROM ${rowIds('$1')} JOIN contact_replies USING (campaign_id, line)))
       AND from_phone <> '${ERASED}' AND (${UNREVIEWED}) IS NOT TRUE
     UNION SELECT ${RECEIVED} WHERE from_phone = $2 AND ${ofTenant}`,
    wanted,
  );
  const sent = await rows<FoundText<number>>(
    db,
    `SELECT ${SENT} JOIN ${rowIds('$1')} USING (campaign_id, line) WHERE to_phone <> '${ERASED}'
     UNION SELECT ${SENT} WHERE to_phone = $2 AND ${ofTenant}
     UNION SELECT ${SENT} WHERE key = ANY ($4) AND to_phone <> '${ERASED}'`,
    [...wanted, received.map(({ id }) => `reply:${id}`)],
  );
  return { received, sent };
}

/** Texts that were received, and those that were sent for no campaign. */
export async function findOldTexts(
  db: Db,
  tenantId: string,
  before: Date,
  most: number,
): Promise<FoundTexts> {
  const wanted = [tenantId, before, most];
  return {
    received: await rows(
      db,
      `SELECT ${RECEIVED} WHERE tenant_id = $1 AND handled_at < $2 AND from_phone <> '${ERASED}' AND (${UNREVIEWED}) IS NOT TRUE LIMIT $3`,
      wanted,
    ),
    sent: await rows(
      db,
      `SELECT ${SENT} WHERE tenant_id = $1 AND queued_at < $2 AND campaign_id IS NULL AND to_phone <> '${ERASED}'
         AND state <> 'sending' LIMIT $3`,
      wanted,
    ),
  };
}

/** Nobody can review a text that is gone, so one that may be an opt-out is taken for one. */
export async function takeUnreviewedAsOptOuts(tx: Tx, { tenantId, phone }: Person): Promise<void> {
  const texts = await rows<{ tenantId: string; at: Date }>(
    tx,
    `UPDATE messages SET reviewed_at = now(), decision = 'opt_out'
     WHERE from_phone = $2 AND ($1::text IS NULL OR tenant_id = $1) AND ${UNREVIEWED} RETURNING tenant_id AS "tenantId", received_at AS at`,
    [tenantId, phone],
  );
  await recordTextedChoices(
    tx,
    texts.map((text) => ({ ...text, phone, lifted: false })),
  );
}

/** Times, states and prices stay. A reply that is still queued is withheld when its turn comes. Returns the carrier's ids of those sent. */
export async function eraseTexts(tx: Tx, redis: Redis, { received, sent }: FoundTexts): Promise<string[]> {
  const outgoing = await rows<{ carrierIds: string[] }>(
    tx,
    `UPDATE outgoing_texts SET to_phone = '${ERASED}', text = '', reason = ${withoutNumbers('reason')}
     WHERE id = ANY (ARRAY(SELECT id FROM outgoing_texts WHERE id = ANY ($1) ORDER BY id FOR UPDATE))
     RETURNING array_remove(returned_as || message_id, NULL) AS "carrierIds"`,
    [sent.map(({ id }) => id)],
  );
  const prints = await rows<{ print: string | null }>(
    tx,
    `WITH erased AS (
       UPDATE messages SET from_phone = '${ERASED}', text = '', media = '[]', fingerprint = NULL, keyword = NULL WHERE id = ANY ($1)
     )
     SELECT encode(fingerprint, 'hex') AS print FROM messages WHERE id = ANY ($1)`,
    [received.map(({ id }) => id)],
  );
  const keys = prints.flatMap(({ print }) => (print ? fingerprintKey(print) : []));
  if (keys.length > 0) await hint(redis.del(keys));
  return outgoing.flatMap(({ carrierIds }) => carrierIds);
}

/** A SQL condition: the report whose meaning this is tells of an erased text. Without the carrier's id, our reference tells. */
export const isOfErasedText = (meaning: string): string =>
  `(EXISTS (SELECT FROM outgoing_texts WHERE message_id = ${meaning} ->> 'messageId' AND to_phone = '${ERASED}')
    OR EXISTS (SELECT FROM outgoing_texts WHERE state IN ('unknown', 'queued') AND to_phone || '' = '${ERASED}'
      AND (reference = ${meaning} ->> 'reference' OR ${meaning} ->> 'messageId' = ANY (returned_as))))`;

/** For rows that are about to be deleted. The texts stay, since the ledger names them. */
export async function detachTexts(tx: Tx, contacts: RowId[]): Promise<void> {
  await rows(
    tx,
    `UPDATE outgoing_texts t SET campaign_id = NULL, line = NULL, awaited = false FROM ${rowIds('$1')}
     WHERE t.campaign_id = given.campaign_id AND t.line = given.line`,
    [JSON.stringify(contacts)],
  );
}

export async function dropKeywords(tx: Tx, tenantId: string): Promise<void> {
  await rows(tx, 'DELETE FROM keywords WHERE tenant_id = $1', [tenantId]);
}
