import type { Readable } from 'node:stream';
import type { Pool } from 'pg';
import { readSelection, type Selection } from '../../lists/selection';
import { getList, savedRows, saveList, unlistedName } from '../../lists/store';
import { asJson, rows, transaction, type Tx } from '../../platform/db';
import { Refusal } from '../../platform/errors';
import { type ContactList, type ListOptions, readList } from '../../spreadsheets/list';
import type { ReadOptions } from '../../spreadsheets/table';
import { type Form, type FormFile, reopenForm } from './store';

/** Keeps a contact file with a form, in place of the one that it had. */
export async function attachFile(
  db: Pool,
  { id, tenantId }: Form,
  source: Readable,
  { name, ...options }: ReadOptions & { name: string },
): Promise<void> {
  await transaction(db, (tx) => reopenForm(tx, id));
  const { columns, sheet, otherSheets, savedAt } = await saveList(
    db,
    tenantId,
    unlistedName(id),
    source,
    options,
  );
  const file: FormFile = {
    name,
    columns,
    sheet,
    other_sheets: otherSheets,
    uploaded_at: savedAt.toISOString(),
  };
  await rows(db, 'UPDATE campaign_forms SET file = $2, saved_at = now() WHERE id = $1', [id, asJson(file)]);
}

/** A form's people: the rows of a saved list if one is chosen, or else those of its file. */
export async function readContacts(
  db: Pool,
  tx: Tx,
  { id, tenantId, file }: Form,
  chosen: Selection | undefined,
  options: ListOptions,
): Promise<ContactList> {
  if (chosen) return readSelection(db, tx, tenantId, chosen, options);
  if (!file) throw new Refusal('contacts: choose a contact file');
  const list = await getList(tx, tenantId, unlistedName(id), { locked: true });
  return readList({ name: file.sheet, others: file.other_sheets, batches: savedRows(db, list) }, options);
}
