import { escapeLiteral } from 'pg';
import { type Db, lock, type Tx } from '../platform/db';
import { numberAndValues, wordingOf } from './same-words';
import { type Campaign, recentCampaigns } from './store';

// Nobody gets the same words from two of a tenant's campaigns, unless the operator asks for that.

const HOURS = 12;

/** A key of the operator's own says that it is a campaign apart. Single calls and test calls have one too. */
const isExempt = ({ key }: Campaign): boolean => key !== null;

/**
 * SQL for the `line` and `reason` of each row of a draft whose number the tenant has lately reached with the same
 * words, or has queued for them. Undefined if no row can be one, which is the usual case and costs no look at the rows.
 */
export async function duplicatesIn(db: Db, draft: Campaign): Promise<string | undefined> {
  if (isExempt(draft)) return undefined;
  const wording = wordingOf(draft);
  // A redial names the outcomes of its source that are to be called again.
  const others = (await recentCampaigns(db, draft.tenantId, HOURS)).filter(
    (other) => other.id !== draft.sourceId && wordingOf(other) === wording,
  );
  if (others.length === 0) return undefined;
  return `SELECT mine.line, min(theirs.reason) AS reason
    FROM contacts mine JOIN (${others.map(servedBy).join(' UNION ALL ')}) theirs ON theirs.words = ${numberAndValues(draft, 'mine')}
    WHERE mine.campaign_id = ${escapeLiteral(draft.id)} AND mine.state = 'new' GROUP BY mine.line`;
}

/** SQL for the rows that a campaign has lately reached, or may still reach. */
function servedBy(campaign: Campaign): string {
  const { id, state, startedAt } = campaign;
  const since = new Date(Date.now() - HOURS * 3_600_000);
  const lately =
    startedAt && startedAt > since
      ? 'true'
      : `EXISTS (SELECT FROM attempts WHERE campaign_id = served.campaign_id AND line = served.line
           AND outcome = served.outcome AND settled_at > ${escapeLiteral(since.toISOString())})`;
  const queued = state === 'cancelled' ? "state NOT IN ('new', 'later', 'done')" : "state <> 'done'";
  const reasons = [
    `campaign ${id} reached this number with the same words in the last ${HOURS} hours`,
    `campaign ${id} has this number queued for the same words`,
  ].map(escapeLiteral);
  return `SELECT ${numberAndValues(campaign, 'served')} AS words,
      CASE WHEN state = 'done' THEN ${reasons[0]} ELSE ${reasons[1]} END AS reason
    FROM contacts served WHERE campaign_id = ${escapeLiteral(id)}
      AND (${queued} OR state = 'done' AND outcome IN ('delivered', 'voicemail', 'sent') AND ${lately})`;
}

/** Closes the duplicates of a draft that this transaction starts. A tenant's starts take turns, so each sees the last. */
export async function closeDuplicates(tx: Tx, draft: Campaign): Promise<void> {
  if (isExempt(draft)) return;
  await lock(tx, `duplicates:${draft.tenantId}`);
  const duplicates = await duplicatesIn(tx, draft);
  if (!duplicates) return;
  await tx.query(
    `UPDATE contacts SET state = 'done', outcome = 'duplicate', reason = found.reason, zones = '', worst_price = 0
     FROM (${duplicates}) found WHERE campaign_id = $1 AND contacts.line = found.line`,
    [draft.id],
  );
}
