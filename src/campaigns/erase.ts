import { type Db, rows, type Tx } from '../platform/db';
import { ERASED, type Person, type RowId, rowIds, withoutMention, withoutNumbers } from '../platform/erasure';
import { pages } from '../platform/pages';
import { definitionSchema } from './definition';
import { dropDraft } from './drafts';
import { dropFormOf } from './forms/store';
import { requestReviews } from './reviews';

export interface FoundRow extends RowId {
  /** If not, it is someone else's row, which only mentions the number. */
  own: boolean;
  open: boolean;
}

const CAMPAIGNS_AT_ONCE = 200;
const ERASED_REASON = 'the person was erased';
const THESE_ROWS = `FROM ${rowIds('$1')} WHERE c.campaign_id = given.campaign_id AND c.line = given.line`;

/** Reads every row of the tenant, since an index on the number would slow every import. */
export async function findRows(
  db: Db,
  { tenantId, phone, mention }: Person,
  progress: (share: number) => void,
): Promise<FoundRow[]> {
  const campaigns = pages<{ id: string }>(CAMPAIGNS_AT_ONCE, (last) =>
    rows(
      db,
      `SELECT id FROM campaigns WHERE ($1::text IS NULL OR tenant_id = $1) AND id > $2 ORDER BY id LIMIT ${CAMPAIGNS_AT_ONCE}`,
      [tenantId, last?.id ?? ''],
    ),
  );
  const found: FoundRow[] = [];
  for await (const page of campaigns) {
    // Ids are random hexadecimal numbers, so an id tells how far the search has come.
    progress(parseInt(page[0]?.id.slice(0, 2) ?? '', 16) / 256 || 0);
    const batch = await rows<FoundRow>(
      db,
      `SELECT campaign_id AS "campaignId", line, state <> 'done' AS open,
         phone IS NULL OR phone = $2 OR coalesce($2 = ANY (other_phones), false) AS own
       FROM contacts WHERE campaign_id = ANY ($1)
         AND (phone = $2 OR $2 = ANY (other_phones) OR cells::text ~ $3 OR earlier_cells::text ~ $3)`,
      [page.map(({ id }) => id), phone, mention],
    );
    for (const row of batch) found.push(row);
  }
  return found;
}

async function lockCampaignsOf(tx: Tx, contacts: RowId[]): Promise<string[]> {
  const ids = [...new Set(contacts.map(({ campaignId }) => campaignId))];
  await rows(tx, 'SELECT FROM campaigns WHERE id = ANY ($1) ORDER BY id FOR KEY SHARE', [ids]);
  return ids;
}

/** Closes rows for good. A call that has been admitted for one is not dialed, and nothing more is admitted. */
export async function withdrawRows(tx: Tx, contacts: RowId[]): Promise<void> {
  const ids = await lockCampaignsOf(tx, contacts);
  await rows(
    tx,
    `UPDATE contacts c SET erased = true, concluded = true, state = 'done', due_at = NULL,
       outcome = coalesce(outcome, 'suppressed'), reason = CASE WHEN state = 'done' THEN reason ELSE $2 END,
       worst_price = CASE WHEN state = 'new' THEN 0 ELSE worst_price END
     ${THESE_ROWS}`,
    [JSON.stringify(contacts), ERASED_REASON],
  );
  const open = await rows<{ id: string }>(
    tx,
    `SELECT id FROM campaigns WHERE id = ANY ($1) AND state <> 'draft' AND finished_at IS NULL`,
    [ids],
  );
  await requestReviews(
    tx,
    open.map(({ id }) => id),
  );
}

/** For closed rows. Returns the single calls and texts among their campaigns, whose own words are the person's too. */
export async function eraseRows(tx: Tx, contacts: RowId[]): Promise<string[]> {
  const ids = await lockCampaignsOf(tx, contacts);
  const singles = await eraseSingles(tx, ids);
  await rows(
    tx,
    `WITH replies AS (UPDATE contact_replies c SET answer = NULL ${THESE_ROWS})
     UPDATE contacts c SET erased = true, phone = NULL, other_phones = NULL, step_phone = NULL, cells = '[]', earlier_cells = NULL,
       answer = NULL, zones = '', send_at = NULL, passes_at = NULL, reason = ${withoutNumbers('reason')}
     ${THESE_ROWS}`,
    [JSON.stringify(contacts)],
  );
  return singles;
}

/** The identity stays, so a repeat of the request's `key` still contacts nobody. */
async function eraseSingles(tx: Tx, ids: string[]): Promise<string[]> {
  const blank = definitionSchema.parse({ name: 'Erased', from: ['+12025550100'], message: ERASED });
  const erased = await rows<{ id: string }>(
    tx,
    `UPDATE campaigns SET name = $2::jsonb ->> 'name', key = split_part(key, ':', 1) || ':', columns = '{phone}', file_use = NULL,
       definition = $2::jsonb || jsonb_build_object('from', definition -> 'from', 'retry', definition -> 'retry')
     WHERE id = ANY ($1) AND single RETURNING id`,
    [ids, JSON.stringify(blank)],
  );
  return erased.map(({ id }) => id);
}

/** For other people's rows, such as one that gives this person as whom to ring in an emergency. */
export async function eraseMentions(tx: Tx, contacts: RowId[], { mention }: Person): Promise<void> {
  await lockCampaignsOf(tx, contacts);
  const cleared = (column: string): string => `${column} = ${withoutMention(`${column}::text`, '$2')}::jsonb`;
  await rows(tx, `UPDATE contacts c SET ${cleared('cells')}, ${cleared('earlier_cells')} ${THESE_ROWS}`, [
    JSON.stringify(contacts),
    mention,
  ]);
}

const ALL_LINES = 2147483647;

/** The next rows of the tenant's campaigns that ended before this time. The caller erases them in this transaction. */
export async function takeOldRows(
  tx: Tx,
  tenantId: string,
  before: Date,
  most: number,
): Promise<RowId[] | undefined> {
  const campaigns = await rows<{ id: string; after: number }>(
    tx,
    `SELECT id, erased_to AS after FROM campaigns WHERE tenant_id = $1 AND finished_at < $2 AND erased_to < ${ALL_LINES}
     ORDER BY finished_at LIMIT ${CAMPAIGNS_AT_ONCE} FOR NO KEY UPDATE SKIP LOCKED`,
    [tenantId, before],
  );
  const taken: RowId[] = [];
  for (const { id, after } of campaigns) {
    const room = most - taken.length;
    const own = await rowsAfter(tx, id, after, room);
    taken.push(...own);
    await markErased(tx, id, own.length < room ? ALL_LINES : (own.at(-1)?.line ?? after));
    if (taken.length === most) break;
  }
  return campaigns.length > 0 ? taken : undefined;
}

/** From then on no changed list can reopen the campaign. Returns false if one just has. */
export async function markErased(tx: Tx, campaignId: string, toLine: number): Promise<boolean> {
  const query = 'UPDATE campaigns SET erased_to = $2 WHERE id = $1 AND finished_at IS NOT NULL RETURNING 1';
  return (await rows(tx, query, [campaignId, toLine])).length > 0;
}

export async function hasLostRows(db: Db, campaignId: string): Promise<boolean> {
  return (await rows(db, 'SELECT FROM campaigns WHERE id = $1 AND erased_to > 0', [campaignId])).length > 0;
}

export function rowsAfter(db: Db, campaignId: string, line: number, most: number): Promise<RowId[]> {
  const query =
    'SELECT campaign_id AS "campaignId", line FROM contacts WHERE campaign_id = $1 AND line > $2 ORDER BY line LIMIT $3';
  return rows(db, query, [campaignId, line, most]);
}

export async function deleteRows(tx: Tx, contacts: RowId[]): Promise<void> {
  const these = THESE_ROWS.replace('FROM', 'USING');
  await rows(tx, `WITH replies AS (DELETE FROM contact_replies c ${these}) DELETE FROM contacts c ${these}`, [
    JSON.stringify(contacts),
  ]);
}

/** The caller has locked it, and has deleted its rows. */
export async function dropCampaign(tx: Tx, id: string): Promise<void> {
  await dropFormOf(tx, id);
  await dropDraft(tx, id);
  await rows(
    tx,
    `WITH of_calls AS (DELETE FROM call_tallies WHERE campaign_id = $1), of_texts AS (DELETE FROM text_tallies WHERE campaign_id = $1),
       of_answers AS (DELETE FROM answer_tallies WHERE campaign_id = $1)
     DELETE FROM campaign_reviews WHERE campaign_id = $1`,
    [id],
  );
}
