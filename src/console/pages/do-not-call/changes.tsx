import { Plus, Upload } from 'lucide-preact';
import type { DoNotCallEntry, DoNotCallImport } from '../../../api/routes/do-not-call';
import { type Query, send, withQuery } from '../../data/client';
import { useIsOperator } from '../../data/me';
import { DialogButton } from '../../ui/dialog';
import { Field, type Fields } from '../../ui/form';
import { count, counted, phoneNumber } from '../../ui/format';
import { Card, Facts } from '../../ui/page';
import { useChosenTenant, useTenants } from '../../ui/tenants';
import { RefusedRows } from '../../ui/refused-rows';

const listOf = (tenant: string | null): Query => (tenant ? { tenant } : { everywhere: true });

function ListField() {
  const chosen = useChosenTenant();
  const others = useTenants().flatMap(({ id }) => (id === chosen ? [] : id));
  return (
    <Field label="Applies to">
      <select name="tenant">
        {[chosen, ...others].map((id) => (
          <option key={id}>{id}</option>
        ))}
        {useIsOperator() && <option value="">Every tenant</option>}
      </select>
    </Field>
  );
}

export function AddNumbers() {
  const add = (fields: Fields) =>
    send('POST', withQuery('/do-not-call', listOf(fields('tenant'))), {
      phones: fields('phones')
        .split(/\s*[\n,;]\s*/)
        .filter(Boolean),
    });
  return (
    <DialogButton label="Add numbers" icon={Plus} class="primary" title="Add numbers" confirm="Add" act={add}>
      <Field label="Numbers" hint="One on each line, like +12025550143.">
        <textarea name="phones" rows={5} required />
      </Field>
      <ListField />
    </DialogButton>
  );
}

export function ImportNumbers({ onImported }: { onImported: (report: DoNotCallImport) => void }) {
  const upload = (fields: Fields) => {
    const path = withQuery('/do-not-call/import', {
      ...listOf(fields('tenant')),
      country: fields('country'),
    });
    return send<DoNotCallImport>('POST', path, fields.file('file')).then(onImported);
  };
  return (
    <DialogButton label="Import" icon={Upload} title="Import numbers" confirm="Import" act={upload}>
      <Field label="File" hint="CSV or Excel. Every number in it is added.">
        <input type="file" name="file" required />
      </Field>
      <Field label="Country" hint="For numbers without +, like US or GB.">
        <input name="country" maxLength={2} />
      </Field>
      <ListField />
    </DialogButton>
  );
}

export function ImportReport({
  report: { rows, added, known, refused, refusals, sheets },
}: {
  report: DoNotCallImport;
}) {
  const about = `${counted(rows, 'row')}: ${count(added)} added, ${count(known)} on the list already, ${count(refused)} refused.`;
  return (
    <Card title="Imported" about={about}>
      <Facts
        of={Object.fromEntries(
          sheets.map(({ name, used_columns, unused_columns }) => [
            name === null ? 'Columns' : `Sheet “${name}”`,
            (used_columns.join(', ') || 'No numbers') +
              (unused_columns.length > 0 ? ` (not used: ${unused_columns.join(', ')})` : ''),
          ]),
        )}
      />
      {refused > 0 && (
        <RefusedRows
          rows={refusals.map(({ sheet, value, ...row }) => ({
            ...row,
            cells: sheets.length > 1 ? [`${sheet}: ${value}`] : [value],
          }))}
        />
      )}
    </Card>
  );
}

export function Remove({ entry: { phone, tenant, source } }: { entry: DoNotCallEntry }) {
  const theirOwn = source === 'key' || source === 'text';
  const path = withQuery(`/do-not-call/${encodeURIComponent(phone)}`, { ...listOf(tenant), force: theirOwn });
  return (
    <DialogButton
      label="Remove"
      class="small"
      title={`Take ${phoneNumber(phone)} off the list?`}
      confirm="Remove"
      danger
      act={() => send('DELETE', path)}
    >
      <p>Campaigns will be able to call this number again.</p>
      {theirOwn && (
        <label class="check">
          <input type="checkbox" required /> They opted out themselves, and have consented again since.
        </label>
      )}
    </DialogButton>
  );
}
