import { Phone, SearchX } from 'lucide-preact';
import { useLocation } from 'preact-iso/router';
import type { CallSummary } from '../../api/routes/calls';
import { usePaged } from '../data/hooks';
import { Filter, optionsOf, PhoneSearch } from '../ui/form';
import { keyAndAnswer, phoneNumber, span, usd } from '../ui/format';
import { CALL_OUTCOMES } from '../ui/outcomes';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { CallStatus, purposeOf } from '../ui/status';
import { type Column, PagedTable } from '../ui/table';
import { TenantFilter } from '../ui/tenants';
import { Time } from '../ui/time';

const FLAGS = ['live', 'stuck'];

const COLUMNS: Column<CallSummary>[] = [
  { name: 'Number', cell: ({ id, phone }) => <a href={`/calls/${id}`}>{phoneNumber(phone)}</a> },
  { name: 'Status', cell: (call) => <CallStatus call={call} /> },
  { name: 'Campaign', kind: 'text', cell: purposeOf },
  { name: 'Key', cell: keyAndAnswer },
  { name: 'Started', cell: ({ started_at }) => <Time at={started_at} /> },
  { name: 'Talk time', kind: 'number', cell: ({ talk_secs }) => talk_secs > 0 && span(talk_secs) },
  { name: 'Cost', kind: 'number', cell: ({ cost, progress }) => !progress && usd(cost) },
];

export function CallsPage() {
  const { phone, campaign, tenant, status = '' } = useLocation().query;
  const byStatus = FLAGS.includes(status) ? { [status]: true } : { outcome: status };
  const list = usePaged<CallSummary>('/calls', { phone, campaign, tenant, ...byStatus });
  const filters = (
    <>
      <PhoneSearch />
      <Filter name="status" all="Any status" options={optionsOf([...FLAGS, ...CALL_OUTCOMES])} />
      <TenantFilter />
    </>
  );
  const empty =
    phone || campaign || tenant || status ? (
      <Empty icon={SearchX} title="No calls match" action={<a href="/calls">Show all calls</a>}>
        {status === 'stuck' ? 'None is past its deadline.' : 'Try another number or status.'}
      </Empty>
    ) : (
      <Empty icon={Phone} title="No calls yet">
        Every attempt of every campaign will be listed here, with its timeline.
      </Empty>
    );
  return (
    <Page
      title="Calls"
      about={campaign ? 'Every attempt of one campaign, newest first.' : 'Every attempt, newest first.'}
      parent={campaign ? { href: `/campaigns/${encodeURIComponent(campaign)}`, name: 'Campaign' } : undefined}
      actions={filters}
    >
      <div class="card">
        <PagedTable list={list} keyOf={({ id }) => id} columns={COLUMNS} empty={empty} />
      </div>
    </Page>
  );
}
