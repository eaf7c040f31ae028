import { baseOf, languageName } from '../conversation/language-names';
import { languageFor } from '../conversation/scripting';
import { columnKey, placeholdersIn } from '../conversation/template';
import { languageAskedBy } from '../conversation/wording';
import { type Db, rows } from '../platform/db';
import type { Campaign } from './store';

export interface LanguageCount {
  /** What the rows ask for: a language's name, or the cell itself if it names none. */
  asked: string;
  /** The language that they get. If it is another, the campaign has no words in theirs. */
  gets: string;
  rows: number;
}

const MOST_SPELLINGS = 1000;
const LONGEST_SHOWN = 40;

/** The rows that are still to be contacted, by their language. Empty unless that comes from a column. */
export async function languagesIn(db: Db, { id, definition, columns }: Campaign): Promise<LanguageCount[]> {
  const [column] = placeholdersIn(definition.language ?? '');
  if (!column) return [];
  const spellings = await rows<{ cell: string; rows: number }>(
    db,
    `SELECT left(coalesce(cells ->> $2::integer, ''), ${LONGEST_SHOWN}) AS cell, count(*) AS rows FROM contacts
     WHERE campaign_id = $1 AND state <> 'done' GROUP BY 1 ORDER BY 2 DESC LIMIT ${MOST_SPELLINGS}`,
    [id, (columns ?? []).map(columnKey).indexOf(column.name)],
  );
  const nameOf = (tag: string): string => languageName(baseOf(tag)) ?? tag;
  const counts = new Map<string, LanguageCount>();
  for (const { cell, rows: more } of spellings) {
    const tag = languageAskedBy(definition, () => cell);
    const asked = tag ? nameOf(tag) : `"${cell}"`;
    counts.set(asked, {
      asked,
      gets: nameOf(languageFor(definition, () => cell)),
      rows: more + (counts.get(asked)?.rows ?? 0),
    });
  }
  return [...counts.values()].sort((a, b) => b.rows - a.rows);
}
