import { z } from 'zod';
import type { Slice } from '../../operations/search';
import { getTenant } from '../../tenants/tenants';
import { type Page, sliceOf, toPage } from '../paging';
import { type Call, tenantFilter } from '../route';

// What the lists of texts and of do-not-call entries share.

const EXPORT_PAGE = 2000;

/** A + that was not escaped arrives as a space. */
export const phoneFilter = z
  .string()
  .regex(/^([+ ]\d{7,15}|\d{3,8})$/, 'must be a number in E.164, like +12025550143, or a short code')
  .transform((phone) => phone.replace(' ', '+'))
  .optional();

/** The tenant that a list is kept to, or null for all. A mistyped name must not look like an empty list. */
export async function listedTenant({
  context,
  key,
  query,
}: Call<{ tenant?: string | undefined }, unknown>): Promise<string | null> {
  const tenantId = tenantFilter(key, query.tenant);
  return tenantId && (await getTenant(context.db, tenantId)).id;
}

export interface Listing<Row, Item> {
  read(slice: Slice): Promise<Row[]>;
  cursorOf(row: Row): number;
  show(row: Row): Item;
}

export async function pageFrom<Row, Item>(
  { read, cursorOf, show }: Listing<Row, Item>,
  query: Parameters<typeof sliceOf>[0],
): Promise<Page<Item>> {
  return toPage(await read(sliceOf(query)), query.limit, cursorOf, show);
}

/** A header, then the whole list, a page in memory at a time. */
export async function* exportFrom<Row, Item>(
  { read, cursorOf, show }: Listing<Row, Item>,
  columns: (keyof Item & string)[],
): AsyncGenerator<unknown[]> {
  yield columns;
  for (let after: string | undefined; ;) {
    const page = await read({ limit: EXPORT_PAGE, after });
    for (const row of page) {
      const item = show(row);
      yield columns.map((column) =>
        typeof item[column] === 'boolean' ? String(item[column]) : item[column],
      );
      after = String(cursorOf(row));
    }
    if (page.length < EXPORT_PAGE) return;
  }
}
