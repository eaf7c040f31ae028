import { z } from 'zod';
import type { Slice } from '../../platform/search';
import { pages } from '../../platform/pages';
import { type Page, sliceOf, toPage } from '../paging';

// What the lists of texts and of do-not-call entries share.

const EXPORT_PAGE = 500;

export const phoneFilter = z.string().max(64).optional();

export interface Listing<Row, Item> {
  /** The numbers that it is kept to. */
  phones?: string[] | undefined;
  /** Newest first, and kept to this number if there is one. */
  read(slice: Slice, phone: string | undefined): Promise<Row[]>;
  cursorOf(row: Row): number;
  show(row: Row): Item;
}

/** One search can mean several numbers. Each is read by itself, in the order of its index. */
async function readSlice<Row, Item>(
  { phones, read, cursorOf }: Listing<Row, Item>,
  slice: Slice,
): Promise<Row[]> {
  const found: Row[] = [];
  for (const meant of phones ?? [undefined]) found.push(...(await read(slice, meant)));
  return found.sort((a, b) => cursorOf(b) - cursorOf(a)).slice(0, slice.limit);
}

export async function pageFrom<Row, Item>(
  listing: Listing<Row, Item>,
  query: Parameters<typeof sliceOf>[0],
): Promise<Page<Item>> {
  return toPage(await readSlice(listing, sliceOf(query)), query.limit, listing.cursorOf, listing.show);
}

/** A header, then the whole list, a page in memory at a time. */
export async function* exportFrom<Row, Item>(
  listing: Listing<Row, Item>,
  columns: (keyof Item & string)[],
): AsyncGenerator<unknown[]> {
  const readAfter = (last?: Row): Promise<Row[]> =>
    readSlice(listing, { limit: EXPORT_PAGE, after: last && String(listing.cursorOf(last)) });
  yield columns;
  for await (const page of pages(EXPORT_PAGE, readAfter))
    for (const item of page.map(listing.show)) yield columns.map((column) => item[column]);
}
