import type { Context } from '../context';
import { type Db, rows } from '../platform/db';
import { distinctNames } from '../spreadsheets/columns';
import { MAX_LINES } from '../spreadsheets/limits';
import { planOf } from './plan';
import { resultPages } from './results';
import type { Campaign } from './store';

// What a review wants to know of a draft, beyond its plan.

/** A header, then every row that a start would leave out, with its reason. */
export async function* exportLeftOut(
  context: Context,
  draft: Campaign,
  again: boolean,
): AsyncGenerator<unknown[]> {
  const { setAside } = await planOf(context, draft, again, MAX_LINES);
  const fates = new Map(setAside.flatMap((group) => group.lines.map((line) => [line, group])));
  yield distinctNames(['line', 'outcome', 'reason'], draft.columns ?? []);
  for await (const page of resultPages(context.db, draft.id))
    for (const row of page) {
      const { outcome, reason } = fates.get(row.line) ?? row;
      if (outcome) yield [row.line, outcome, reason, ...row.cells];
    }
}

const LISTED = 20;

export interface SharedPhones {
  phones: number;
  first: { phone: string; lines: number[]; rows: number }[];
}

/** The phones that more than one of a draft's rows would call or text, those with the most rows first. */
export async function sharedPhonesIn(db: Db, id: string): Promise<SharedPhones> {
  const found = await rows<SharedPhones['first'][number] & { phones: number }>(
    db,
    `SELECT number AS phone, (array_agg(line ORDER BY line))[1:${LISTED}] AS lines, count(*) AS rows, count(*) OVER () AS phones
     FROM contacts, unnest(array_prepend(phone::text, other_phones::text[])) AS number
     WHERE campaign_id = $1 AND state = 'new' GROUP BY number HAVING count(*) > 1 ORDER BY rows DESC, number LIMIT ${LISTED}`,
    [id],
  );
  return { phones: found[0]?.phones ?? 0, first: found.map(({ phones: _all, ...one }) => one) };
}
