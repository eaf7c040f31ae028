import type { Page } from '../../api/paging';
import type { TenantReport } from '../../api/routes/tenant-accounts';
import { SELDOM_MS, useGet } from '../data/hooks';
import { useIsOperator, useOwnTenant } from '../data/me';
import { Filter, optionsOf, useFilter } from './filters';
import { usd } from './format';
import { type Options, SelectField } from './forms/fields';
import { Notice } from './states';

/** The tenants that the key may see. */
export function useTenants(): TenantReport[] {
  return useGet<Page<TenantReport>>('/tenants?limit=1000', SELDOM_MS).data?.data ?? [];
}

/** For a list that can hold the things of every tenant. It shows only when there is a choice. */
export function TenantFilter() {
  const ids = useTenants().map(({ id }) => id);
  return ids.length > 1 ? <Filter name="tenant" all="All tenants" options={optionsOf(ids, String)} /> : null;
}

/** For a page that is about one tenant: the one in the address, or else the key's own. */
export function useChosenTenant(): string {
  const own = useOwnTenant();
  return useFilter('tenant')[0] || own;
}

export function TenantPicker() {
  const own = useOwnTenant();
  const others = useTenants().flatMap(({ id }) => (id === own ? [] : id));
  const nameOf = (id: string): string => `Tenant: ${id}`;
  return others.length > 0 ? (
    <Filter name="tenant" all={nameOf(own)} options={optionsOf(others, nameOf)} />
  ) : null;
}

/** The field `tenant`. With `none`, the operator can also choose no tenant, in those words. */
export function TenantField({ label = 'Tenant', none }: { label?: string; none?: string }) {
  const ids = useTenants().map(({ id }) => id);
  const more: Options = useIsOperator() && none ? { '': none } : {};
  if (ids.length === 0) return null;
  return <SelectField name="tenant" label={label} options={{ ...optionsOf(ids, String), ...more }} />;
}

/** Why an account cannot call or text, if it cannot. */
export function AccountNotice({ tenant: { state, activates_at } }: { tenant: TenantReport }) {
  if (state === 'suspended')
    return (
      <Notice tone="bad" title="This account is suspended.">
        Its campaigns wait until the operator resumes it.
      </Notice>
    );
  return activates_at ? (
    <Notice tone="warn" title="This account is not active yet.">
      It can call and text once its top-ups come to {usd(activates_at)}.
    </Notice>
  ) : null;
}
