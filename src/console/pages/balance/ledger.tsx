import { ReceiptText } from 'lucide-preact';
import type { LedgerEntry } from '../../../api/routes/tenant-ledger';
import { usePaged } from '../../data/hooks';
import { phoneNumber, usd } from '../../ui/format';
import { Empty } from '../../ui/states';
import { type Column, PagedTable } from '../../ui/table';
import { Time } from '../../ui/time';
import { conversationPath } from '../inbox/frame';

const KINDS: Record<LedgerEntry['kind'], string> = {
  top_up: 'Top-up',
  adjustment: 'Adjustment',
  call: 'Call',
  message: 'Text',
  correction: 'Correction',
  write_off: 'Write-off',
};
const CHARGED = { call: 'Call with', sent_text: 'Text to', received_text: 'Text from' };

const columnsFor = (tenant: string): Column<LedgerEntry>[] => [
  { name: 'Posted', cell: ({ posted_at }) => <Time at={posted_at} /> },
  { name: 'For', kind: 'text', cell: (entry) => <Purpose entry={entry} tenant={tenant} /> },
  {
    name: 'Amount',
    kind: 'number',
    cell: ({ amount }) =>
      amount.startsWith('-') ? usd(amount) : <strong class="good toned">+{usd(amount)}</strong>,
  },
];

export function Ledger({ tenant }: { tenant: string }) {
  const list = usePaged<LedgerEntry>(`/tenants/${tenant}/ledger`);
  const empty = (
    <Empty icon={ReceiptText} title="No entries yet">
      Every top-up, charge and correction will be listed here.
    </Empty>
  );
  return <PagedTable list={list} keyOf={({ id }) => id} columns={columnsFor(tenant)} empty={empty} />;
}

function Purpose({
  entry: { kind, reference, reason, charged },
  tenant,
}: {
  entry: LedgerEntry;
  tenant: string;
}) {
  const isFunding = kind === 'top_up' || kind === 'adjustment';
  return (
    <>
      {charged ? (
        <>
          {kind !== 'call' && kind !== 'message' && `${KINDS[kind]}: `}
          <a href={charged.what === 'call' ? `/calls/${reference}` : conversationPath(tenant, charged.phone)}>
            {CHARGED[charged.what]} {phoneNumber(charged.phone)}
          </a>
        </>
      ) : (
        `${KINDS[kind]} ${isFunding ? reference : ''}`
      )}
      {charged?.campaign && (
        <small>
          <a href={`/campaigns/${charged.campaign}`}>{charged.campaign_name}</a>
        </small>
      )}
      {reason && <small>{reason}</small>}
    </>
  );
}
