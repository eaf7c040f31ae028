import type { ContactsPreview } from '../../../../api/routes/contacts';
import { Badge } from '../../../ui/badge';
import { FileFacts } from '../../../ui/file-facts';
import { count, counted, phoneNumber } from '../../../ui/format';
import { Table } from '../../../ui/table';
import { RefusedRows } from '../../../ui/refused-rows';

const FIRST_ROWS = 5;

export function Preview({
  preview: { columns, phone_column, file, counts, first_rows, refused },
}: {
  preview: ContactsPreview;
}) {
  const left = counts.refused + counts.duplicates;
  const shown = first_rows.filter(({ outcome }) => !outcome).slice(0, FIRST_ROWS);
  return (
    <>
      <section aria-label="Preview">
        <header>
          <h3>Preview of {counted(counts.rows, 'row')}</h3>
          <div class="row">
            <Badge tone={counts.accepted > 0 ? 'good' : 'bad'}>{count(counts.accepted)} accepted</Badge>
            {counts.refused > 0 && <Badge tone="bad">{count(counts.refused)} refused</Badge>}
            {counts.duplicates > 0 && <Badge tone="plain">{counted(counts.duplicates, 'duplicate')}</Badge>}
          </div>
        </header>
        <FileFacts file={file} unusedLabel="Other columns" />
        {shown.length > 0 && (
          <Table
            rows={shown}
            keyOf={({ line }) => line}
            columns={[
              { name: 'Line', cell: ({ line }) => line },
              { name: 'Number', cell: ({ phone }) => phone && <strong>{phoneNumber(phone)}</strong> },
              ...columns.map(
                (name, index) =>
                  name !== phone_column && {
                    name,
                    cell: ({ cells }: { cells: string[] }) => cells[index],
                  },
              ),
            ]}
          />
        )}
      </section>
      {left > 0 && (
        <section aria-label="Refused rows">
          <header>
            <h3>Rows that are left out</h3>
            {left > refused.length && (
              <small>
                The first {refused.length} of {count(left)}
              </small>
            )}
          </header>
          <RefusedRows rows={refused} />
        </section>
      )}
    </>
  );
}
