import { Phone, SearchX } from 'lucide-preact';
import { useLocation } from 'preact-iso/router';
import type { CallSummary } from '../../api/routes/calls';
import type { Query } from '../data/client';
import { usePaged } from '../data/hooks';
import { Filter, optionsOf, PhoneSearch } from '../ui/filters';
import { keyAndAnswer, phoneNumber, span, usd } from '../ui/format';
import { CALL_OUTCOMES } from '../ui/outcomes';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { CallStatus, purposeOf } from '../ui/status';
import { type Column, PagedTable } from '../ui/table';
import { TenantFilter } from '../ui/tenants';
import { Time } from '../ui/time';

/** A dial that rang no phone is no call, and is listed only when asked for. */
const VIEWS: Record<string, Query> = {
  live: { live: true },
  stuck: { stuck: true },
  not_placed: { placed: 'false' },
};

const COLUMNS: Column<CallSummary>[] = [
  { name: 'Number', cell: ({ id, phone }) => <a href={`/calls/${id}`}>{phoneNumber(phone)}</a> },
  {
    name: 'Status',
    kind: 'text',
    cell: (call) => (
      <>
        <CallStatus call={call} />
        {!call.placed && <small>{call.reason}</small>}
      </>
    ),
  },
  { name: 'Campaign', kind: 'text', cell: purposeOf },
  { name: 'Answer', cell: keyAndAnswer },
  { name: 'Started', cell: ({ started_at }) => <Time at={started_at} /> },
  { name: 'Talk time', kind: 'number', cell: ({ talk_secs }) => talk_secs > 0 && span(talk_secs) },
  { name: 'Cost', kind: 'number', cell: ({ cost, progress }) => !progress && usd(cost) },
];

export function CallsPage() {
  const { phone, campaign, tenant, status = '' } = useLocation().query;
  const byStatus = VIEWS[status] ?? { placed: true, outcome: status };
  const list = usePaged<CallSummary>('/calls', { phone, campaign, tenant, ...byStatus });
  const filters = (
    <>
      <PhoneSearch />
      <Filter name="status" all="Any status" options={optionsOf([...Object.keys(VIEWS), ...CALL_OUTCOMES])} />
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
