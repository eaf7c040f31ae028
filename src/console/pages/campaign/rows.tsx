import type { CampaignContact, CampaignReport } from '../../../api/routes/campaigns';
import { usePaged } from '../../data/hooks';
import { Badge } from '../../ui/badge';
import { Filter, optionsOf, useFilter } from '../../ui/form';
import { keyAndAnswer, phoneNumber, sentence, usd, when } from '../../ui/format';
import { OutcomeLabel, OUTCOMES } from '../../ui/outcomes';
import { Card } from '../../ui/page';
import { type Column, PagedTable } from '../../ui/table';

const ROWS = 15;

const COLUMNS: Column<CampaignContact>[] = [
  { name: 'Line', cell: ({ line }) => line },
  {
    name: 'Number',
    cell: ({ phone, call_id }) =>
      phone && (call_id ? <a href={`/calls/${call_id}`}>{phoneNumber(phone)}</a> : phoneNumber(phone)),
  },
  {
    name: 'In the file',
    kind: 'text',
    cell: ({ cells, phone }) => (
      <span class="muted">{cells.filter((cell) => cell && cell !== phone).join(', ')}</span>
    ),
  },
  { name: 'Status', kind: 'text', cell: (contact) => <Status contact={contact} /> },
  { name: 'Key', cell: keyAndAnswer },
  { name: 'Attempts', kind: 'number', cell: ({ attempts }) => attempts },
  { name: 'Cost', kind: 'number', cell: ({ cost, attempts }) => attempts > 0 && usd(cost) },
];

export function Rows({ campaign: { id, totals } }: { campaign: CampaignReport }) {
  const [outcome] = useFilter('outcome');
  const list = usePaged<CampaignContact>(`/campaigns/${id}/contacts`, { outcome }, ROWS);
  const actions = (
    <>
      <Filter
        name="outcome"
        all="Any outcome"
        options={optionsOf(OUTCOMES.filter((one) => totals.outcomes[one]))}
      />
      <a class="button" href={`/calls?campaign=${id}`}>
        All attempts
      </a>
    </>
  );
  return (
    <Card title="Contacts" about="A number leads to its call's timeline." actions={actions}>
      <PagedTable
        list={list}
        keyOf={({ line }) => line}
        columns={COLUMNS}
        empty={<p class="body muted">No rows match.</p>}
      />
    </Card>
  );
}

function Status({ contact: { state, outcome, reason, due_at } }: { contact: CampaignContact }) {
  if (state === 'calling') return <Badge tone="good">On the line</Badge>;
  const note = state === 'later' && due_at ? `Next attempt from ${when(due_at)}` : reason && sentence(reason);
  return (
    <>
      {outcome ? <OutcomeLabel outcome={outcome} /> : <span class="muted">Not called yet</span>}
      {note && <small>{note}</small>}
    </>
  );
}
