import { type Db, firstRow, rows, type Tx } from '../platform/db';
import { requestReviews } from './reviews';

// What a restored database needs of its campaigns.

/** Returns how many it paused. */
export async function pauseEveryCampaign(tx: Tx): Promise<number> {
  const paused = await rows<{ id: string }>(
    tx,
    `UPDATE campaigns SET state = 'paused', waiting_for = NULL, waiting_until = NULL
     WHERE state IN ('scheduled', 'running', 'waiting') RETURNING id`,
  );
  await requestReviews(
    tx,
    paused.map(({ id }) => id),
  );
  // Their texts may have gone already.
  await rows(tx, 'DELETE FROM unreached_contacts');
  return paused.length;
}

export interface ContactId {
  campaignId: string;
  line: number;
}

/**
 * The queued contacts of paused campaigns that have these numbers, oldest campaign first. This is one pass for all the
 * numbers, since an index on them would slow every import for the sake of a rare restore.
 */
export async function queuedContactsWith(db: Db, phones: string[]): Promise<Map<string, ContactId[]>> {
  // Not prepared, so that it is planned for this many numbers.
  const found = await db.query<{ phone: string; contacts: ContactId[] }>(
    `SELECT phone, json_agg(json_build_object('campaignId', id, 'line', line) ORDER BY started_at, line) AS contacts
     FROM campaigns JOIN contacts ON campaign_id = id COLLATE "C"
     WHERE campaigns.state = 'paused' AND contacts.state IN ('new', 'later') AND phone = ANY ($1) GROUP BY phone`,
    [phones],
  );
  return new Map(found.rows.map(({ phone, contacts }) => [phone, contacts]));
}

export interface QueuedContact extends ContactId {
  step: number;
  phone: string;
  cells: string[];
}

/** The first of these contacts that is still queued, in a campaign that uses this caller id. */
export function firstStillQueued(
  db: Db,
  among: ContactId[],
  callerId: string,
): Promise<QueuedContact | undefined> {
  return firstRow(
    db,
    `SELECT found.* FROM unnest($1::text[], $2::integer[]) WITH ORDINALITY AS wanted (id, line, place), LATERAL (
       SELECT campaign_id AS "campaignId", line, step, phone, cells FROM contacts JOIN campaigns ON campaigns.id = wanted.id
       WHERE campaign_id = wanted.id AND line = wanted.line AND contacts.state IN ('new', 'later') AND definition -> 'from' ? $3
       LIMIT 1
     ) found ORDER BY place LIMIT 1`,
    [among.map(({ campaignId }) => campaignId), among.map(({ line }) => line), callerId],
  );
}
