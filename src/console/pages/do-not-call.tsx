import { PhoneOff, Plus, SearchX } from 'lucide-preact';
import { useLocation } from 'preact-iso/router';
import type { DoNotCallEntry } from '../../api/routes/do-not-call';
import { type Query, send, withQuery } from '../data/client';
import { usePaged } from '../data/hooks';
import { useIsOperator } from '../data/me';
import { DialogButton } from '../ui/dialog';
import { DownloadButton } from '../ui/buttons';
import { Field, type Fields, PhoneSearch } from '../ui/form';
import { bareNumber, phoneNumber } from '../ui/format';
import { PhoneLink } from '../ui/links';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { PagedTable } from '../ui/table';
import { TenantFilter, useChosenTenant, useTenants } from '../ui/tenants';
import { Time } from '../ui/time';

const SOURCES: Record<DoNotCallEntry['source'], string> = {
  key: 'Pressed the opt-out key',
  text: 'Opted out by text',
  operator: 'Added by hand',
  import: 'Imported from a file',
};

const listOf = (tenant: string | null): Query => (tenant ? { tenant } : { everywhere: true });

export function DoNotCallPage() {
  const { phone = '', tenant } = useLocation().query;
  const filter = { phone: bareNumber(phone), tenant };
  const list = usePaged<DoNotCallEntry>('/do-not-call', filter);
  const isOperator = useIsOperator();
  const actions = (
    <>
      <PhoneSearch example="Search, like +12025550143" />
      <TenantFilter />
      <DownloadButton from={withQuery('/do-not-call/export', filter)} fileName="do-not-call.csv" />
      <AddNumbers />
    </>
  );
  const empty = phone ? (
    <Empty
      icon={SearchX}
      title="This number is not on the list"
      action={<a href="/do-not-call">Show the list</a>}
    >
      Nobody has opted out from it, and it has not been added.
    </Empty>
  ) : (
    <Empty icon={PhoneOff} title="Nobody is on the list">
      People are added when they press the opt-out key or text STOP. You can add numbers too.
    </Empty>
  );
  return (
    <Page title="Do not call" about="These numbers are never called or texted." actions={actions}>
      <div class="card">
        <PagedTable
          list={list}
          keyOf={(entry) => [entry.phone, entry.tenant, entry.source].join()}
          columns={[
            { name: 'Number', cell: (entry) => <PhoneLink phone={entry.phone} /> },
            { name: 'Why', kind: 'text', cell: ({ source }) => SOURCES[source] },
            { name: 'Applies to', cell: (entry) => entry.tenant ?? 'Every tenant' },
            { name: 'Since', cell: ({ since }) => <Time at={since} /> },
            {
              name: 'Action',
              kind: 'number',
              cell: (entry) => (isOperator || entry.tenant) && <Remove entry={entry} />,
            },
          ]}
          empty={empty}
        />
      </div>
    </Page>
  );
}

function AddNumbers() {
  const [chosen, tenants] = [useChosenTenant(), useTenants()];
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
      <Field label="Applies to">
        <select name="tenant">
          {[chosen, ...tenants.flatMap(({ id }) => (id === chosen ? [] : id))].map((id) => (
            <option key={id}>{id}</option>
          ))}
          {useIsOperator() && <option value="">Every tenant</option>}
        </select>
      </Field>
    </DialogButton>
  );
}

function Remove({ entry: { phone, tenant, source } }: { entry: DoNotCallEntry }) {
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
