import { hash } from 'node:crypto';
import { z } from 'zod';
import { loadCall, recordFinding } from '../calls/store';
import type { Context } from '../context';
import { asBulkWork } from '../platform/bulk-work';
import { asJson, type Db, rows, type Tx } from '../platform/db';
import { Refusal } from '../platform/errors';
import { copiedList } from './copied-list';
import { type Definition, definitionSchema } from './definition';
import { createDraft, orDiscard } from './drafts';
import { isHeard } from './identity';
import { fillDraft, storeList } from './import';
import { requestReviews } from './reviews';
import { WITHDRAWN } from './row-changes';
import { type Campaign, type FollowUp, getCampaign } from './store';
import type { ContactList } from '../spreadsheets/list';

// New words to the people of a campaign.

const { name, from, calling_hours, urgent } = definitionSchema.shape;

/** A campaign less its contacts. It may leave out whatever it shares with the one that it follows, but its words. */
export const followUpSchema = definitionSchema.extend({
  name: name.optional(),
  from: from.optional(),
  calling_hours: calling_hours.unwrap().optional(),
  urgent: urgent.unwrap().optional(),
});

export type FollowUpDefinition = Partial<Definition>;

const INHERITED = [
  ...['from', 'caller_name', 'country', 'allow_countries', 'phone_column', 'id_column', 'include_hidden_rows'],
  ...['calling_hours', 'urgent', 'timezone', 'max_channels', 'dials_per_second'],
];

function completed(source: Campaign, own: FollowUpDefinition, { correction }: FollowUp): Definition {
  const given = (definition: object): [string, unknown][] => Object.entries(definition).filter(([, value]) => value !== undefined);
  return Object.fromEntries([
    ['name', `${source.name.slice(0, 185)} (${correction ? 'correction' : 'follow-up'})`],
    ...given(source.definition).filter(([field]) => INHERITED.includes(field)),
    ...given(own),
  ]) as Definition;
}

/** Makes a draft of it. The same words to the same people of one campaign are one follow-up, which a repeat brings up to date. */
export async function draftFollowUp(context: Context, source: Campaign, own: FollowUpDefinition, followUp: FollowUp): Promise<string> {
  if (source.state === 'draft') throw new Refusal('This campaign has not been started, so it has nobody to follow up.', 'conflict');
  const definition = completed(source, own, followUp);
  const words = Object.entries(own).filter(([field]) => isHeard(field));
  const key = `follow-up:${hash('sha256', asJson([source.id, followUp, words]))}`;
  const id = await createDraft(context, source.tenantId, definition, { key, sourceId: source.id, followUp });
  await orDiscard(context, id, () =>
    asBulkWork(source.tenantId, () => fillDraft(context, id, (draft) => audienceOf(context.db, source, draft))),
  );
  return id;
}

/** A campaign with its redials, and theirs. Their rows have the same lines. */
async function withRedials(db: Db, id: string): Promise<string[]> {
  const family = await rows<{ id: string }>(
    db,
    `WITH RECURSIVE family AS (
       SELECT $1::text AS id UNION SELECT redial.id FROM family JOIN campaigns redial ON source_id = family.id
       WHERE follow_up IS NULL AND state <> 'draft'
     ) SELECT id FROM family ORDER BY id`,
    [id],
  );
  return family.map((one) => one.id);
}

/** SQL conditions on a contact `c` of the first of the campaigns in $4. */
const hadAttempt = (condition: string): string =>
  `(SELECT true FROM attempts WHERE campaign_id = ANY ($4) AND line = c.line AND placed AND (${condition}) LIMIT 1) IS NOT NULL`;
const HEARD = "outcome IN ('delivered', 'voicemail', 'sent')";
/** A correction is also for whoever may have heard some of the old words. */
const MAY_HAVE_HEARD = `${HEARD} OR live OR outcome IN ('partial', 'unknown')`;

async function audienceOf(db: Db, source: Campaign, draft: Campaign): Promise<ContactList> {
  const { to, correction } = draft.followUp as FollowUp;
  const reached = `(${hadAttempt(correction ? MAY_HAVE_HEARD : HEARD)} OR c.outcome = 'delivered')`;
  const answered = `(SELECT lower(answer) FROM contacts same JOIN campaigns ON id = same.campaign_id COLLATE "default"
    WHERE same.campaign_id = ANY ($4) AND same.line = c.line AND answer IS NOT NULL ORDER BY started_at DESC LIMIT 1) = ANY ($5)`;
  // Someone who was withdrawn after hearing the first words still needs the next.
  const all = `(barred ->> 'reason' IS DISTINCT FROM '${WITHDRAWN.reason}' OR ${hadAttempt(MAY_HAVE_HEARD)})`;
  const family = await withRedials(db, source.id);
  return typeof to === 'string'
    ? copiedList(db, source, draft, to === 'all' ? all : reached, [family])
    : copiedList(db, source, draft, answered, [family, to.answers.map((answer) => answer.toLowerCase())]);
}

/**
 * Stops the campaign that a correction is for, with its redials, and makes the correction's list that of this moment.
 * The caller has locked the draft, and after its commit tells the calls that are returned, which are to be hung up.
 */
export async function stopOldWords({ db, settings }: Context, tx: Tx, draft: Campaign): Promise<{ campaigns: string[]; calls: string[] }> {
  const campaigns = await withRedials(tx, draft.sourceId as string);
  for (const id of campaigns) await getCampaign(tx, id, { locked: true });
  await rows(
    tx,
    `UPDATE campaigns SET state = 'cancelled', waiting_for = NULL, waiting_until = NULL WHERE id = ANY ($1) AND finished_at IS NULL`,
    [campaigns],
  );
  await requestReviews(tx, campaigns);
  const source = await getCampaign(tx, draft.sourceId as string);
  await storeList(tx, draft, await audienceOf(db, source, draft), settings.timing);

  const query = "SELECT id FROM attempts WHERE campaign_id = ANY ($1) AND live AND channel = 'call'";
  const calls: string[] = [];
  for (const { id } of await rows<{ id: string }>(tx, query, [campaigns])) {
    // Whoever has been put through is talking to a person by now.
    if ((await loadCall(tx, id)).log.commands.some(({ step }) => step === 'transfer')) continue;
    await recordFinding(tx, id, { kind: 'stopped', leg: 'main', detail: 'Its words were corrected.' });
    calls.push(id);
  }
  return { campaigns, calls };
}

export interface Link {
  id: string;
  name: string;
  correction: boolean;
}

/** Those that have been started, oldest first. */
export function followUpsOf(db: Db, campaignId: string): Promise<Link[]> {
  return rows(
    db,
    `SELECT id, name, follow_up -> 'correction' AS correction FROM campaigns
     WHERE source_id = $1 AND follow_up IS NOT NULL AND state <> 'draft' ORDER BY started_at`,
    [campaignId],
  );
}

export const audience = z.union([z.enum(['all', 'reached']), z.strictObject({ answers: z.array(z.string().min(1).max(100)).min(1).max(30) })]);
