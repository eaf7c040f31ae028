import type { Db } from '../platform/db';
import { pages } from '../platform/pages';
import type { ContactList } from '../spreadsheets/list';
import type { TableRow } from '../spreadsheets/rows';
import { HIDDEN } from '../spreadsheets/screen';
import type { Campaign } from './store';

const PAGE = 1000;

interface Stored extends TableRow {
  phone: string | null;
  reason: string | null;
}

/**
 * The rows of a campaign for which a SQL condition on `c` holds, as a list for a draft. They keep their lines. The
 * condition's values begin at $4.
 */
export function copiedList(db: Db, source: Campaign, draft: Campaign, condition: string, values: unknown[]): ContactList {
  const [columns, phoneIndex] = [source.columns ?? [], source.phoneIndex ?? 0];
  const query = `SELECT line, phone, cells, coalesce(barred ->> 'reason', reason) AS reason FROM contacts c
    WHERE campaign_id = $1 AND line > $2 AND ${condition} ORDER BY line LIMIT $3`;
  async function* rows(): AsyncGenerator<TableRow> {
    const read = async (last?: Stored): Promise<Stored[]> => (await db.query<Stored>(query, [source.id, last?.line ?? 0, PAGE, ...values])).rows;
    for await (const page of pages(PAGE, read))
      for (const { line, phone, cells, reason } of page)
        yield {
          line,
          cells: phone && phoneIndex < cells.length ? cells.with(phoneIndex, phone) : cells,
          hidden: reason === HIDDEN && !draft.definition.include_hidden_rows,
        };
  }
  return { columns, phoneIndex, headerLine: 0, rows: rows() };
}
