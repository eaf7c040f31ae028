import { ReceiptText } from 'lucide-preact';
import type { LedgerEntry } from '../../../api/routes/tenant-ledger';
import { usePaged } from '../../data/hooks';
import { usd, words } from '../../ui/format';
import { Empty } from '../../ui/states';
import { type Column, PagedTable } from '../../ui/table';
import { Time } from '../../ui/time';

const COLUMNS: Column<LedgerEntry>[] = [
  { name: 'Posted', cell: ({ posted_at }) => <Time at={posted_at} /> },
  { name: 'Kind', cell: ({ kind }) => words(kind) },
  {
    name: 'Reference',
    kind: 'text',
    cell: ({ kind, reference, reason }) => (
      <>
        {kind === 'call' || kind === 'correction' ? (
          <a href={`/calls/${reference}`}>{reference}</a>
        ) : (
          reference
        )}
        {reason && <small>{reason}</small>}
      </>
    ),
  },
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
  return <PagedTable list={list} keyOf={({ id }) => id} columns={COLUMNS} empty={empty} />;
}
