import { Download, Plus } from 'lucide-preact';
import type { TenantReport } from '../../../api/routes/tenant-accounts';
import type { FundingReport } from '../../../api/routes/tenant-ledger';
import { download, send, withQuery } from '../../data/client';
import { useGet } from '../../data/hooks';
import { useIsOperator } from '../../data/me';
import { DialogButton } from '../../ui/dialog';
import { Field, type Fields } from '../../ui/form';
import { usd } from '../../ui/format';
import { Card, Page, Stat } from '../../ui/page';
import { Loaded, Notice } from '../../ui/states';
import { TenantPicker, useChosenTenant } from '../../ui/tenants';
import { Ledger } from './ledger';

const DAY_MS = 86_400_000;

export function BalancePage() {
  const result = useGet<TenantReport>(`/tenants/${encodeURIComponent(useChosenTenant())}`);
  const actions = (
    <>
      <TenantPicker />
      {useIsOperator() && result.data?.prepaid && <TopUp tenant={result.data.id} />}
    </>
  );
  return (
    <Page title="Balance" about="What was paid in, and what calls and texts have cost." actions={actions}>
      <Loaded result={result}>
        {(tenant) => (
          <>
            <Standing tenant={tenant} />
            <Card title="Statement" about="Newest first" actions={<DownloadStatement tenant={tenant.id} />}>
              <Ledger key={tenant.id} tenant={tenant.id} />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Standing({ tenant }: { tenant: TenantReport }) {
  const { state, prepaid, balance, held, available, month_spend, activates_at } = tenant;
  return (
    <>
      {activates_at && (
        <Notice tone="warn" title="This account is not active yet.">
          It can make calls once its top-ups come to {usd(activates_at)}.
        </Notice>
      )}
      {state === 'suspended' && (
        <Notice tone="bad" title="This account is suspended.">
          It makes no calls until the operator resumes it.
        </Notice>
      )}
      <div class="stats">
        <Stat name="Balance" note={prepaid ? 'Prepaid' : 'Postpaid: costs are recorded, and need no top-up'}>
          {usd(balance)}
        </Stat>
        <Stat name="Held" note="The most that live calls can cost">
          {usd(held)}
        </Stat>
        {available && (
          <Stat name="Available" note="For new calls">
            {usd(available)}
          </Stat>
        )}
        <Stat name="Spent this month" note="Since the 1st, in UTC">
          {usd(month_spend)}
        </Stat>
      </div>
    </>
  );
}

function TopUp({ tenant }: { tenant: string }) {
  const topUp = async (fields: Fields): Promise<void> => {
    const body = { amount: fields('amount'), reference: fields('reference') };
    const { result } = await send<FundingReport>('POST', `/tenants/${tenant}/topups`, body);
    if (result === 'already_applied')
      throw new Error('This reference has been applied before. Nothing was added.');
  };
  return (
    <DialogButton
      label="Top up"
      icon={Plus}
      class="primary"
      title={`Top up ${tenant}`}
      confirm="Top up"
      act={topUp}
    >
      <Field label="Amount in US dollars">
        <input name="amount" inputMode="decimal" placeholder="20.00" autocomplete="off" required />
      </Field>
      <Field label="Reference" hint="Such as an invoice number. The same reference is applied only once.">
        <input name="reference" autocomplete="off" required />
      </Field>
    </DialogButton>
  );
}

function DownloadStatement({ tenant }: { tenant: string }) {
  const today = new Date().toISOString().slice(0, 10);
  const save = (fields: Fields) => {
    const [from, last] = [fields('from'), fields('last')];
    const to = new Date(Date.parse(last) + DAY_MS).toISOString();
    return download(
      withQuery(`/tenants/${tenant}/statement`, { from, to }),
      `${tenant} ${from} to ${last}.csv`,
    );
  };
  return (
    <DialogButton
      label="Download"
      icon={Download}
      title="Download a statement"
      confirm="Download CSV"
      act={save}
    >
      <div class="fields">
        <Field label="First day">
          <input type="date" name="from" defaultValue={`${today.slice(0, 8)}01`} required />
        </Field>
        <Field label="Last day">
          <input type="date" name="last" defaultValue={today} required />
        </Field>
      </div>
      <small>Days begin and end at midnight in UTC.</small>
    </DialogButton>
  );
}
