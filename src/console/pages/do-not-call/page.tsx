import { PhoneOff, SearchX } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { DoNotCallEntry, DoNotCallImport } from '../../../api/routes/do-not-call';
import { withQuery } from '../../data/client';
import { usePaged } from '../../data/hooks';
import { useIsOperator } from '../../data/me';
import { DownloadButton } from '../../ui/buttons';
import { PhoneSearch } from '../../ui/form';
import { PhoneLink } from '../../ui/links';
import { Page } from '../../ui/page';
import { Empty } from '../../ui/states';
import { PagedTable } from '../../ui/table';
import { TenantFilter } from '../../ui/tenants';
import { Time } from '../../ui/time';
import { AddNumbers, ImportNumbers, ImportReport, Remove } from './changes';

const SOURCES: Record<DoNotCallEntry['source'], string> = {
  key: 'Pressed the opt-out key',
  text: 'Opted out by text',
  operator: 'Added by hand',
  import: 'Imported from a file',
};

export function DoNotCallPage() {
  const { phone = '', tenant } = useLocation().query;
  const filter = { phone, tenant };
  const list = usePaged<DoNotCallEntry>('/do-not-call', filter);
  const isOperator = useIsOperator();
  const [imported, setImported] = useState<DoNotCallImport>();
  const actions = (
    <>
      <PhoneSearch />
      <TenantFilter />
      <DownloadButton from={withQuery('/do-not-call/export', filter)} fileName="do-not-call.csv" />
      <ImportNumbers onImported={setImported} />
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
      {imported && <ImportReport report={imported} />}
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
