import { z } from 'zod';
import type { Slice } from '../platform/search';

export const pageQuery = {
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z.string().max(200).optional().describe('The `next_cursor` of the page before'),
};

export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

export const pageOf = <Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> =>
  z.object({ data: z.array(item), next_cursor: z.string().nullable() });

/** From the rows of a query that asked for one more than `limit`. */
export function toPage<Row, Item>(
  found: Row[],
  limit: number,
  cursorOf: (row: Row) => string | number,
  show: (row: Row) => Item,
): Page<Item> {
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    data: found.slice(0, limit).map(show),
    next_cursor: last === undefined ? null : String(cursorOf(last)),
  };
}

/** For a list whose cursor is a row's number. */
export const numberedPageQuery = {
  ...pageQuery,
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, 'must be the next_cursor of the page before')
    .optional()
    .describe('The `next_cursor` of the page before'),
};

/** What to ask the database for, so that `toPage` can tell whether there is more. */
export function sliceOf(query: { limit: number; cursor?: string | undefined }): Slice {
  return { limit: query.limit + 1, after: query.cursor };
}
