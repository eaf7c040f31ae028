import { z } from 'zod';
import type { Layout } from './list';
import { markColumns } from './marks';

const USES = ['phone', 'message', 'timezone', 'id', 'send_at', 'do_not_call', 'do_not_text'] as const;

/** What is taken from a contact file, and what is not. */
export const fileUse = z.object({
  sheet: z.string().nullable().describe('Null for a text file'),
  unused_sheets: z.array(z.string()),
  header_line: z.int().nullable(),
  used_columns: z.array(z.object({ name: z.string(), for: z.array(z.enum(USES)) })),
  unused_columns: z.array(z.string()),
  unused_phone_columns: z.array(z.string()).describe('Those of the unused columns that hold phone numbers'),
});

export type FileUse = z.infer<typeof fileUse>;
export type ColumnUse = (typeof USES)[number];

/** `taken` has the places of the columns that a campaign uses, besides those that every list does. */
export function fileUseOf(layout: Layout, taken: Partial<Record<ColumnUse, number[]>> = {}): FileUse {
  const { columns, phoneIndex, headerLine, found } = layout;
  const marks = markColumns(layout).map(({ index }) => index);
  const places = { phone: [phoneIndex], do_not_call: marks, ...taken };
  const all = columns.map((name, index) => ({
    name,
    index,
    uses: USES.filter((use) => places[use]?.includes(index)),
  }));
  const unused = all.filter(({ uses }) => uses.length === 0);
  return {
    sheet: found?.sheet ?? null,
    unused_sheets: found?.otherSheets ?? [],
    header_line: headerLine || null,
    used_columns: all.flatMap(({ name, uses }) => (uses.length > 0 ? { name, for: uses } : [])),
    unused_columns: unused.map(({ name }) => name),
    unused_phone_columns: unused.flatMap(({ name, index }) =>
      found?.phoneIndexes.includes(index) ? name : [],
    ),
  };
}
