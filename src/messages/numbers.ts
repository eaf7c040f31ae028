import { asJson, type Db, rows } from '../platform/db';
import { tenantOfNumber } from '../tenants/caller-ids';

/** Of the `ours` in these pairs, those that a tenant owns or uses, that have had a text here, or that have texted `theirs`. */
export async function numbersWithTexts(db: Db, pairs: { ours: string; theirs: string }[]): Promise<string[]> {
  const found = await rows<{ ours: string }>(
    db,
    `SELECT ours FROM json_to_recordset($1) AS pair (ours text, theirs text)
     WHERE ${tenantOfNumber('ours')} IS NOT NULL
       OR (SELECT true FROM messages WHERE unowned AND to_phone = ours LIMIT 1)
       OR (SELECT true FROM outgoing_texts WHERE to_phone = theirs AND from_phone = ours LIMIT 1)`,
    [asJson(pairs)],
  );
  return found.map(({ ours }) => ours);
}
