import type { ColumnUse, FileUse } from '../../spreadsheets/file-use';
import { Facts } from './page';

/** The sheet and columns that are taken from a contact file, and those that are not. */
export function FileFacts({
  file,
  unusedLabel = 'Columns not used',
}: {
  file: FileUse;
  unusedLabel?: string;
}) {
  const usedFor = (use: ColumnUse): string[] =>
    file.used_columns.filter((column) => column.for.includes(use)).map(({ name }) => name);
  const facts = Object.entries({
    Sheet: file.sheet === null ? [] : [file.sheet],
    'Sheets not read': file.unused_sheets,
    'Numbers from': usedFor('phone'),
    'In the message': usedFor('message'),
    'Time zones from': usedFor('timezone'),
    'Who not to call': usedFor('do_not_call'),
    'Numbers not called': file.unused_phone_columns,
    [unusedLabel]: file.unused_columns.filter((name) => !file.unused_phone_columns.includes(name)),
  });
  return (
    <Facts
      of={Object.fromEntries(
        facts.flatMap(([label, names]) => (names.length > 0 ? [[label, names.join(', ')]] : [])),
      )}
    />
  );
}
