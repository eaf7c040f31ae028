import { Plus } from 'lucide-preact';
import type { FundingReport } from '../../../api/routes/tenant-ledger';
import { send } from '../../data/client';
import { DialogButton } from '../../ui/dialog';
import { usd } from '../../ui/format';
import { TextField } from '../../ui/forms/fields';

/** A repeat is a success: the server refuses a reference that was used for another amount. */
const credited = ({ result, balance }: FundingReport): string =>
  `${result === 'applied' ? 'Done.' : 'Done: this reference was already in the statement, and counts once.'} The balance is ${usd(balance)}.`;

const Reference = () => (
  <TextField
    name="reference"
    label="Reference"
    hint="Such as an invoice number. The same reference is applied only once."
    required
  />
);

export function TopUp({ tenant }: { tenant: string }) {
  return (
    <DialogButton
      label="Top up"
      icon={Plus}
      class="primary"
      title={`Top up ${tenant}`}
      confirm="Top up"
      values={{ amount: '', reference: '' }}
      act={(body) => send<FundingReport>('POST', `/tenants/${tenant}/topups`, body)}
      done={credited}
    >
      <TextField
        name="amount"
        label="Amount in US dollars"
        inputMode="decimal"
        placeholder="20.00"
        required
      />
      <Reference />
    </DialogButton>
  );
}

export function Adjust({ tenant }: { tenant: string }) {
  return (
    <DialogButton
      label="Adjust"
      title={`Adjust the balance of ${tenant}`}
      confirm="Adjust"
      values={{ amount: '', reference: '', reason: '' }}
      act={(body) => send<FundingReport>('POST', `/tenants/${tenant}/adjustments`, body)}
      done={credited}
    >
      <TextField name="amount" label="Amount in US dollars" hint="Begin with - to take money out." required />
      <TextField name="reason" label="Reason" hint="The tenant sees it in the statement." required />
      <Reference />
    </DialogButton>
  );
}
