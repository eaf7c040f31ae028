import { z } from 'zod';
import { listOptions } from '../../campaigns/definition';
import { fileUse, fileUseOf } from '../../spreadsheets/file-use';
import type { ListOptions } from '../../spreadsheets/list';
import { type Preview, previewList } from '../../spreadsheets/preview';
import { flag } from '../fields';
import { route } from '../route';
import { campaignContact } from './campaign-views';

const previewRow = campaignContact.pick({
  line: true,
  phone: true,
  cells: true,
  outcome: true,
  reason: true,
});

export const contactsPreview = z.object({
  columns: z.array(z.string()),
  phone_column: z.string(),
  header_line: z.int().nullable(),
  file: fileUse.describe('As far as it is known without a message'),
  counts: z.object({ rows: z.int(), accepted: z.int(), refused: z.int(), duplicates: z.int() }),
  first_rows: z.array(previewRow),
  refused: z.array(previewRow).describe('The first 100 rows that are refused or repeat another'),
});

export type ContactsPreview = z.infer<typeof contactsPreview>;

function showRow({
  line,
  phone,
  cells,
  outcome,
  reason,
}: Preview['firstRows'][number]): z.infer<typeof previewRow> {
  return { line, phone: phone ?? null, cells, outcome: outcome ?? null, reason: reason ?? null };
}

export function showPreview(preview: Preview): ContactsPreview {
  const { columns, phoneIndex, headerLine, counts, firstRows, refused } = preview;
  return {
    columns,
    phone_column: columns[phoneIndex] ?? '',
    header_line: headerLine || null,
    file: fileUseOf(preview, { phone: [phoneIndex, ...preview.otherPhoneIndexes] }),
    counts,
    first_rows: firstRows.map(showRow),
    refused: refused.map(showRow),
  };
}

export const contactRoutes = [
  route({
    method: 'post',
    path: '/contacts/preview',
    summary: 'Read a contact file without storing it',
    access: 'tenant',
    takesFile: true,
    changesNothing: true,
    query: listOptions.extend({ include_hidden_rows: flag.optional() }),
    reply: contactsPreview,
    handle: async ({ file, query }) => showPreview(await previewList(file, query as ListOptions)),
  }),
];
