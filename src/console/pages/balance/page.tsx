import { Download } from 'lucide-preact';
import type { TenantReport } from '../../../api/routes/tenant-accounts';
import { download, withQuery } from '../../data/client';
import { useGet } from '../../data/hooks';
import { useIsOperator } from '../../data/me';
import { DialogButton } from '../../ui/dialog';
import { TextField } from '../../ui/forms/fields';
import { Card, Page } from '../../ui/page';
import { Loaded } from '../../ui/states';
import { TenantPicker, useChosenTenant } from '../../ui/tenants';
import { Adjust, TopUp } from './funding';
import { Ledger } from './ledger';
import { Standing } from './standing';

const DAY_MS = 86_400_000;

export function BalancePage() {
  const result = useGet<TenantReport>(`/tenants/${encodeURIComponent(useChosenTenant())}`);
  const funded = useIsOperator() && result.data?.prepaid && result.data.id;
  const actions = (
    <>
      <TenantPicker />
      {funded && <Adjust tenant={funded} />}
      {funded && <TopUp tenant={funded} />}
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

function DownloadStatement({ tenant }: { tenant: string }) {
  const today = new Date().toISOString().slice(0, 10);
  const save = ({ from, last }: Record<'from' | 'last', string>) => {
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
      values={{ from: `${today.slice(0, 8)}01`, last: today }}
      act={save}
    >
      <div class="fields">
        <TextField type="date" name="from" label="First day" required />
        <TextField
          type="date"
          name="last"
          label="Last day"
          rules={{ validate: (last, { from }) => last >= from || 'This is before the first day.' }}
          required
        />
      </div>
      <small>Days begin and end at midnight in UTC.</small>
    </DialogButton>
  );
}
