import type { TenantReport } from '../../../api/routes/tenant-accounts';
import { useIsOperator } from '../../data/me';
import { usd } from '../../ui/format';
import { Stat } from '../../ui/page';
import { AccountNotice } from '../../ui/tenants';

export function Standing({ tenant }: { tenant: TenantReport }) {
  const { prepaid, balance, held, available, month_spend } = tenant;
  return (
    <>
      {useIsOperator() && <AccountNotice tenant={tenant} />}
      <div class="stats">
        <Stat name="Balance" note={prepaid ? 'Prepaid' : 'Postpaid: costs are recorded, and need no top-up'}>
          {usd(balance)}
        </Stat>
        <Stat name="Held" note="For calls and texts that are under way">
          {usd(held)}
        </Stat>
        {available && (
          <Stat name="Available" note="For new calls and texts">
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
