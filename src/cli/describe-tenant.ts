import type { TenantReport } from '../api/routes/tenant-accounts';
import type { UsageReport } from '../api/routes/tenant-ledger';
import { table } from './output';

export const tenantPath = (id: string): string => `/tenants/${encodeURIComponent(id)}`;

export function describeTenant(tenant: TenantReport): string {
  const { id, state, prepaid, max_channels, callback_number, low_balance, monthly_alert, activates_at } =
    tenant;
  return [
    `${id}: ${state}, ${prepaid ? 'prepaid' : 'postpaid'}`,
    activates_at && `It becomes active once its top-ups come to USD ${activates_at}.`,
    `Balance USD ${tenant.balance}, of which USD ${tenant.held} is held for live calls`,
    `Spent this month: USD ${tenant.month_spend}`,
    `Numbers: ${tenant.numbers.join(', ') || 'none'}`,
    max_channels && `Channels: at most ${max_channels}`,
    callback_number && `Callbacks go to ${callback_number}`,
    low_balance && `Low-balance alert: below USD ${low_balance}`,
    monthly_alert && `Monthly alert: near USD ${monthly_alert}`,
    tenant.retention_days && `Personal data is erased after ${tenant.retention_days} days`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function describeTenants(tenants: TenantReport[]): string {
  return table(
    ['tenant', 'state', 'balance', 'held', 'this month', 'channels', 'numbers'],
    tenants.map((t) => [t.id, t.state, t.balance, t.held, t.month_spend, t.max_channels, t.numbers.length]),
  );
}

export function describeUsage(usage: UsageReport): string {
  return [
    `Calls: ${usage.calls}, ${usage.talk_secs} s of talk, charged USD ${usage.call_charges}`,
    `Telnyx has reported the cost of ${usage.costed_calls}: USD ${usage.carrier_cost}, a margin of USD ${usage.margin}`,
    `The margin leaves out what Telnyx bills for ${new Intl.ListFormat('en-GB').format(usage.margin_leaves_out)}`,
    `Texts: ${usage.charged_messages}, charged USD ${usage.message_charges}`,
  ].join('\n');
}
