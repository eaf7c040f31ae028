import type { Db } from '../platform/db';
import { pages } from '../platform/pages';
import type { ContactList } from '../spreadsheets/list';
import type { TableRow } from '../spreadsheets/rows';
import { HIDDEN } from '../spreadsheets/screen';
import { WITHDRAWN } from './row-changes';
import type { Campaign } from './store';
import { totalsOf } from './totals';

const PAGE = 1000;

interface Stored extends TableRow {
  phone: string | null;
  reason: string | null;
}

export type Progress = (share: number) => void;

export interface Choice {
  /** A SQL condition on the contact `c`, whose values begin at $4. */
  where: string;
  values: unknown[];
  progress?: Progress | undefined;
}

export const IS_LISTED = `barred ->> 'reason' IS DISTINCT FROM '${WITHDRAWN.reason}'`;

/** Some rows of a campaign, as a list for a draft. They keep their lines. */
export function copiedList(db: Db, source: Campaign, draft: Campaign, { where, values, progress }: Choice): ContactList {
  const [columns, phoneIndex] = [source.columns ?? [], source.phoneIndex ?? 0];
  const query = `SELECT line, phone, cells, coalesce(barred ->> 'reason', reason) AS reason FROM contacts c
    WHERE campaign_id = $1 AND line > $2 AND ${where} ORDER BY line LIMIT $3`;
  async function* rows(): AsyncGenerator<TableRow> {
    const read = async (last?: Stored): Promise<Stored[]> => (await db.query<Stored>(query, [source.id, last?.line ?? 0, PAGE, ...values])).rows;
    const { contacts } = await totalsOf(db, source.id);
    for await (const page of pages(PAGE, read)) {
      progress?.(Math.min(1, (page[0]?.line ?? contacts) / Math.max(contacts, 1)));
      for (const { line, phone, cells, reason } of page)
        yield {
          line,
          cells: phone && phoneIndex < cells.length ? cells.with(phoneIndex, phone) : cells,
          hidden: reason === HIDDEN && !draft.definition.include_hidden_rows,
        };
    }
  }
  return { columns, phoneIndex, headerLine: 0, rows: rows() };
}
