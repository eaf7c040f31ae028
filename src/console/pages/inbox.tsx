import { Inbox, SearchX } from 'lucide-preact';
import { useLocation } from 'preact-iso/router';
import type { InboundMessage } from '../../api/routes/inbox';
import type { MESSAGE_VIEWS } from '../../messages/listing';
import { send, withQuery } from '../data/client';
import { usePaged } from '../data/hooks';
import { Badge } from '../ui/badge';
import { DialogButton } from '../ui/dialog';
import { DownloadButton } from '../ui/buttons';
import { Filter, PhoneSearch } from '../ui/form';
import { counted, phoneNumber, usd, words } from '../ui/format';
import { PhoneLink } from '../ui/links';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { type Column, PagedTable } from '../ui/table';
import { TenantFilter } from '../ui/tenants';
import { Time } from '../ui/time';

const VIEWS: Record<(typeof MESSAGE_VIEWS)[number], string> = {
  review: 'Needing review',
  twins: 'Possible repeats',
  unowned: 'To unassigned numbers',
};

const COLUMNS: Column<InboundMessage>[] = [
  { name: 'From', cell: ({ from }) => (from.startsWith('+') ? <PhoneLink phone={from} /> : from) },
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

export function InboxPage() {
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
  const empty =
    phone || tenant || only ? (
      <Empty icon={SearchX} title="No texts match" action={<a href="/inbox">Show all texts</a>}>
        Try another number or view.
      </Empty>
    ) : (
      <Empty icon={Inbox} title="No texts yet">
        Texts sent to your numbers arrive here. Anyone who texts STOP goes on the do-not-call list at once.
      </Empty>
    );
  return (
    <Page title="Inbox" about="Texts that people sent to your numbers." actions={actions}>
      <div class="card">
        <PagedTable list={list} keyOf={({ id }) => id} columns={COLUMNS} empty={empty} />
      </div>
    </Page>
  );
}

function Text({ message: { text, media, reply, carrier_replied } }: { message: InboundMessage }) {
  return (
    <>
      <bdi>{text}</bdi>
      {media.length > 0 && <small>{counted(media.length, 'attachment')}</small>}
      {carrier_replied && <small>The carrier answered it.</small>}
      {reply && (
        <small>
          Reply ({[words(reply.state).toLowerCase(), reply.reason].filter(Boolean).join(': ')}): {reply.text}
        </small>
      )}
    </>
  );
}

const OVERRIDDEN = {
  start: 'A later START overrides this.',
  operator: 'Since taken off the do-not-call list.',
};

function Marks({ message }: { message: InboundMessage }) {
  const { keyword, twin_of, needs_review, decision, overridden_by } = message;
  return (
    <>
      <div class="row">
        {keyword && <Badge tone={keyword === 'STOP' ? 'bad' : 'info'}>{keyword}</Badge>}
        {twin_of && <Badge tone="plain">Possible repeat</Badge>}
        {needs_review && <Badge tone="warn">Opt-out?</Badge>}
        {decision === 'opt_out' && <Badge tone="bad">Marked as an opt-out</Badge>}
        {decision === 'dismissed' && <Badge tone="plain">Not an opt-out</Badge>}
        <Review message={message} />
      </div>
      {needs_review && <small>Not called or texted until you decide.</small>}
      {overridden_by && <small>{OVERRIDDEN[overridden_by]}</small>}
    </>
  );
}

function Review({
  message: { id, from, text, needs_review, decision, opt_out },
}: {
  message: InboundMessage;
}) {
  // A plain STOP is not a matter of opinion, and a short code cannot be opted out.
  if (!needs_review && !decision && (opt_out || !from.startsWith('+'))) return null;
  return (
    <DialogButton
      label={needs_review ? 'Review' : decision ? 'Change' : 'Opt out'}
      class="small"
      title="Is this an opt-out?"
      confirm="Save"
      act={(fields) =>
        send('POST', `/messages/${encodeURIComponent(id)}/review`, { opt_out: fields('verdict') === 'yes' })
      }
    >
      <blockquote>{text}</blockquote>
      <label class="check">
        <input type="radio" name="verdict" value="yes" required /> Yes: stop calling and texting{' '}
        {phoneNumber(from)}
      </label>
      <label class="check">
        <input type="radio" name="verdict" value="no" /> No: it is an ordinary text
      </label>
      <small>This also decides their other texts with the same words. You can change it later.</small>
    </DialogButton>
  );
}
