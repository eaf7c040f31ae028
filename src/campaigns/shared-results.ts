import { escapeLiteral } from 'pg';
import { rows, type Tx } from '../platform/db';
import { SAME_AS_LINE } from '../spreadsheets/screen';
import { numberAndValues } from './same-words';
import { isSequence } from './steps';
import type { Campaign } from './store';

/** Gives the results of these lines to the rows that have the same number and words, and returns the lines of those. */
export async function shareResults(tx: Tx, campaign: Campaign, lines: number[]): Promise<number[]> {
  // A campaign that only calls one number keeps such rows as `duplicate`, which its owner's programs know.
  if (lines.length === 0 || !isSequence(campaign.definition)) return [];
  const { rows: shared } = await tx.query<{ line: number; outcome: string; answer: string | null }>(
    `SELECT same.line, told.outcome, told.answer FROM contacts told, LATERAL (
       SELECT * FROM contacts
       WHERE campaign_id || phone = told.campaign_id || told.phone AND reason LIKE ${escapeLiteral(`${SAME_AS_LINE} %`)} OFFSET 0
     ) same
     WHERE told.campaign_id = $1 AND told.line = ANY ($2) AND ${numberAndValues(campaign, 'same')} = ${numberAndValues(campaign, 'told')}`,
    [campaign.id, lines],
  );
  const sharing = shared.map(({ line }) => line);
  if (sharing.length === 0) return [];
  await rows(
    tx,
    `UPDATE contacts SET outcome = given.outcome, answer = given.answer
     FROM json_to_recordset($2) AS given (line integer, outcome text, answer text)
     WHERE campaign_id = $1 AND contacts.line = given.line AND contacts.line = ANY ($3)`,
    [campaign.id, JSON.stringify(shared), sharing],
  );
  return sharing;
}
