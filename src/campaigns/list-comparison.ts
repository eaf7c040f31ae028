import { escapeLiteral } from 'pg';
import type { Tx } from '../platform/db';
import { looseName } from '../spreadsheets/columns';
import { HIDDEN, MARKED, SAME_AS_LINE } from '../spreadsheets/screen';
import { idIndexOf } from './columns';
import { changeOf, type Count, opens, type Pairing, type RowChange, WITHDRAWN } from './row-changes';
import { numberAndValues } from './same-words';
import type { Campaign } from './store';

/** Rows that change in the same way. A line is 0 where the campaign or the file does not have the row. */
export interface RowGroup extends Pairing, RowChange {
  lines: number[];
  draftLines: number[];
}

/** How a draft's list differs from that of the campaign which has its key. */
export interface ListUpdate {
  groups: RowGroup[];
  counts: Record<Count, number>;
  /** How many rows the campaign's list had. */
  listed: number;
  /** Some row is to be contacted that was not before. */
  opens: boolean;
  /** The campaign's columns, and then those that only the file has. */
  columns: string[];
}

/** Where each of the campaign's columns is in the file, or -1, and then the file's other columns. */
function placesIn(campaign: Campaign, draft: Campaign): number[] {
  const names = (draft.columns ?? []).map((name) => looseName(name) || name);
  const free = new Set(names.keys());
  const places = (campaign.columns ?? []).map((name) => {
    const place = [...free].find((index) => names[index] === (looseName(name) || name)) ?? -1;
    free.delete(place);
    return place;
  });
  return [...places, ...free];
}

const arranged = (row: string, places: number[]): string =>
  `to_jsonb(ARRAY[${places.map((place) => (place < 0 ? "''" : `coalesce(${row}.cells ->> ${place}, '')`)).join()}])`;

const isSameLayout = (campaign: Campaign, places: number[]): boolean =>
  places.length === campaign.columns?.length && places.every((place, index) => place === index);

/** SQL for the cells of a draft's row in the campaign's order, so that the cells of rows that stay need no change. */
export function cellsFor(campaign: Campaign, draft: Campaign, row: string): string {
  const places = placesIn(campaign, draft);
  if (isSameLayout(campaign, places)) return `${row}.cells`;
  return `${arranged(row, places)} || jsonb_path_query_array(${row}.cells, 'lax $[${draft.columns?.length} to last]')`;
}

/** The place among the campaign's columns of one of the draft's. */
export const placeFor = (campaign: Campaign, draft: Campaign, index: number | null): number =>
  placesIn(campaign, draft).indexOf(index ?? -2);

const hash = (text: string): string => `hashtextextended(${text}, 0)`;

const LISTING = `CASE WHEN state <> 'done' THEN 'open' WHEN reason LIKE '${SAME_AS_LINE} %' THEN 'duplicate' WHEN outcome = 'expired' THEN outcome
  WHEN reason IN (${[HIDDEN, MARKED].map(escapeLiteral).join()}) THEN 'withheld' ELSE 'refused' END`;

/** SQL for what rows are matched and compared by. Each name begins with `side`. Empty cells at a row's end do not count. */
function marksOf(side: string, list: Campaign, idIndex: number, cells: string): string {
  const words = `coalesce(${numberAndValues(list, 'c')}, c.cells ->> ${list.phoneIndex}, '')`;
  return `c.line AS ${side}_line, ${idIndex < 0 ? "''" : `coalesce(c.cells ->> ${idIndex}, '')`} COLLATE "C" AS ${side}_id,
    ${hash(`rtrim((${cells})::text, '", ]')`)} AS ${side}_cells, ${hash(words)} AS ${side}_words,
    coalesce(other_phones, '{}') AS ${side}_others, ${LISTING} AS ${side}_listing`;
}

const OLD = [
  'line',
  'id',
  'cells',
  'words',
  'others',
  'listing',
  'withdrawn',
  'barred',
  'tried',
  'contacted',
  'concluded',
  'outcome',
]
  .map((name) => `old_${name}`)
  .join();
const NEW = ['line', 'id', 'cells', 'words', 'others', 'listing'].map((name) => `new_${name}`).join();

/**
 * SQL that pairs the rows that are still alone in `from`, if they agree in `key`, where `?` stands for the side. Of
 * several with one key, the first takes the first.
 */
function pass(from: string, key: string): string {
  const side = (name: string, fields: string, other: string, order: string): string => {
    const own = key.replaceAll('?', name);
    return `SELECT ${fields}, ${own} AS key, row_number() OVER (PARTITION BY ${own} ORDER BY ${order}) AS turn
      FROM ${from} WHERE ${other}_line IS NULL`;
  };
  return `SELECT ${OLD}, ${NEW} FROM (${side('old', OLD, 'new', 'old_withdrawn, old_line')}) olds
      FULL JOIN (${side('new', NEW, 'old', 'new_line')}) news USING (key, turn)`;
}

function pairingsOf(campaign: Campaign, draft: Campaign): string {
  const idIndex = idIndexOf(draft);
  const oldIdIndex = idIndex < 0 ? -1 : placeFor(campaign, draft, idIndex);
  // If the campaign's rows never had that column, they can be matched only by number and values.
  const byId = oldIdIndex >= 0 && oldIdIndex < (campaign.columns?.length ?? 0);
  const paired = (name: string): string =>
    `SELECT * FROM ${name} WHERE old_line IS NOT NULL AND new_line IS NOT NULL`;
  return `
    WITH tried AS (
      SELECT line, max(admitted_at) AS at, max(admitted_at) FILTER (WHERE placed) AS placed_at FROM attempts WHERE campaign_id = $1 GROUP BY 1
    ), unpaired AS MATERIALIZED (
      SELECT * FROM (
        SELECT ${marksOf('old', campaign, byId ? oldIdIndex : -1, 'c.cells')}, coalesce(barred ->> 'reason' = $3, false) AS old_withdrawn,
          barred IS NOT NULL AS old_barred, coalesce(at > counted_since(retold_at), false) AS old_tried,
          coalesce(placed_at > counted_since(retold_at), false) AS old_contacted, concluded AS old_concluded, outcome AS old_outcome
        FROM contacts c LEFT JOIN tried USING (line) WHERE campaign_id = $1 AND NOT erased
      ) olds FULL JOIN (
        SELECT ${marksOf('new', draft, byId ? idIndex : -1, cellsFor(campaign, draft, 'c'))} FROM contacts c WHERE campaign_id = $2
      ) news ON false
    ),
    by_cells AS MATERIALIZED (${pass('unpaired', '?_cells')}),
    by_words AS MATERIALIZED (${pass('by_cells', `?_words # ${hash('?_id')}`)}),
    pairs AS MATERIALIZED (
      ${paired('by_cells')} UNION ALL ${paired('by_words')} UNION ALL ${pass('by_words', "nullif(?_id, '')")}
    ),
    -- Words that a phone has had, or is still being tried with, are not for a second row to say.
    served AS (
      SELECT old_words AS words, min(old_line) AS by_line FROM pairs
      WHERE (old_concluded AND old_contacted) OR old_outcome IN ('delivered', 'voicemail', 'sent')
        OR (old_tried AND new_words = old_words AND new_listing IN ('open', 'duplicate'))
      GROUP BY 1
    ),
    facts AS (
      SELECT old_line, new_line, old_listing, old_withdrawn, old_barred, old_tried, old_contacted, old_concluded,
        coalesce(old_outcome = 'opted_out', false) AS opted_out,
        CASE WHEN new_listing NOT IN ('open', 'duplicate') OR by_line IS NULL THEN new_listing
          WHEN old_tried AND old_words = new_words THEN 'open' WHEN new_line IS NOT NULL THEN 'duplicate' END AS listing,
        old_cells = new_cells AS same_cells, old_words = new_words AS same_words, old_others = new_others AS same_others
      FROM pairs LEFT JOIN served ON words = new_words
    )
    SELECT CASE WHEN old_listing IS NOT NULL THEN json_build_object('listing', old_listing, 'withdrawn', old_withdrawn, 'barred', old_barred,
        'tried', old_tried, 'contacted', old_contacted, 'concluded', old_concluded, 'optedOut', opted_out) END AS before,
      listing AS after, same_cells AS "sameCells", same_words AS "sameWords", same_others AS "sameOtherNumbers",
      json_agg(coalesce(old_line, 0)) AS lines, json_agg(coalesce(new_line, 0)) AS "draftLines"
    FROM facts
    GROUP BY old_listing, old_withdrawn, old_barred, old_tried, old_contacted, old_concluded, opted_out, listing, same_cells, same_words, same_others`;
}

/** Postgres knows nothing yet of a draft's rows, and a wrong guess at their number would make a join take hours. */
export async function withoutNestedLoops<Result>(tx: Tx, work: () => Promise<Result>): Promise<Result> {
  await tx.query("SET LOCAL enable_nestloop = off; SET LOCAL jit = off; SET LOCAL work_mem = '32MB'");
  const result = await work();
  await tx.query('SET LOCAL enable_nestloop = DEFAULT; SET LOCAL work_mem = DEFAULT');
  return result;
}

/** Matches rows by all their cells, then by id, number and values, and then by id alone. Undefined if nothing differs. */
export async function compareLists(
  tx: Tx,
  campaign: Campaign,
  draft: Campaign,
): Promise<ListUpdate | undefined> {
  const found = await withoutNestedLoops(tx, () =>
    tx.query<Omit<RowGroup, keyof RowChange>>(pairingsOf(campaign, draft), [
      campaign.id,
      draft.id,
      WITHDRAWN.reason,
    ]),
  );
  const groups = found.rows.flatMap((group) => {
    const change = changeOf(group);
    return change ? { ...group, ...change } : [];
  });
  if (groups.length === 0) return undefined;

  const counts = { added: 0, withdrawn: 0, changed: 0, told_again: 0 };
  for (const { count, lines } of groups) counts[count] += lines.length;
  const listed = found.rows.reduce(
    (sum, { before, lines }) => sum + (before && !before.withdrawn ? lines.length : 0),
    0,
  );
  const names = draft.columns ?? [];
  const columns = placesIn(campaign, draft).map(
    (place, index) => names[place] ?? campaign.columns?.[index] ?? '',
  );
  return { groups, counts, listed, columns, opens: groups.some((group) => opens(group, group)) };
}
