import { z } from 'zod';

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
