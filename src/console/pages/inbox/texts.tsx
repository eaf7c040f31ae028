import { Inbox, SearchX } from 'lucide-preact';
import { useLocation } from 'preact-iso/router';
import type { InboundMessage } from '../../../api/routes/inbox';
import { withQuery } from '../../data/client';
import { usePaged } from '../../data/hooks';
import { DownloadButton } from '../../ui/buttons';
import { Filter, PhoneSearch } from '../../ui/filters';
import { phoneNumber, usd, words } from '../../ui/format';
import { Empty } from '../../ui/states';
import { type Column, PagedTable } from '../../ui/table';
import { TenantFilter } from '../../ui/tenants';
import { Time } from '../../ui/time';
import { conversationPath, InboxFrame } from './frame';
import { Attachments, Marks } from './message';

const VIEWS = { review: 'Needing review', twins: 'Possible repeats', unowned: 'To unassigned numbers' };

const COLUMNS: Column<InboundMessage>[] = [
  {
    name: 'From',
    cell: ({ tenant, from }) => <a href={conversationPath(tenant, from)}>{phoneNumber(from)}</a>,
  },
  { name: 'Text', kind: 'text', cell: (message) => <Text message={message} /> },
  { name: 'Flags', cell: (message) => <Marks message={message} /> },
  {
    name: 'To',
    cell: ({ to, tenant, unowned }) => (
      <>
        {phoneNumber(to)}
        <small>{unowned ? 'Unassigned number' : tenant}</small>
      </>
    ),
  },
  { name: 'Received', cell: ({ received_at }) => <Time at={received_at} /> },
  { name: 'Cost', kind: 'number', cell: ({ cost }) => usd(cost) },
];

export function TextsPage() {
  const { phone = '', tenant, only } = useLocation().query;
  const filter = { from: phone, tenant, only };
  const list = usePaged<InboundMessage>('/messages', filter);
  const actions = (
    <>
      <PhoneSearch />
      <Filter name="only" label="Show" all="All texts" options={VIEWS} />
      <TenantFilter />
      <DownloadButton from={withQuery('/messages/export', filter)} fileName="inbox.csv" />
    </>
  );
  return (
    <InboxFrame actions={actions}>
      <div class="card">
        <PagedTable
          list={list}
          keyOf={({ id }) => id}
          columns={COLUMNS}
          empty={<NoTexts filtered={!!(phone || tenant || only)} />}
        />
      </div>
    </InboxFrame>
  );
}

export function NoTexts({ filtered }: { filtered: boolean }) {
  const { path } = useLocation();
  return filtered ? (
    <Empty icon={SearchX} title="No texts match" action={<a href={path}>Show all</a>}>
      Try another number or view.
    </Empty>
  ) : (
    <Empty icon={Inbox} title="No texts yet">
      Texts sent to your numbers arrive here. Anyone who texts STOP goes on the do-not-call list at once.
    </Empty>
  );
}

function Text({ message }: { message: InboundMessage }) {
  const { text, reply, carrier_replied } = message;
  return (
    <>
      <bdi>{text}</bdi>
      <Attachments message={message} />
      {carrier_replied && <small>The carrier answered it.</small>}
      {reply && (
        <small>
          Reply ({[words(reply.state).toLowerCase(), reply.reason].filter(Boolean).join(': ')}): {reply.text}
        </small>
      )}
    </>
  );
}
