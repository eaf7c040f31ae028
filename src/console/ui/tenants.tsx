import type { Page } from '../../api/paging';
import type { TenantReport } from '../../api/routes/tenant-accounts';
import { SELDOM_MS, useGet } from '../data/hooks';
import { useOwnTenant } from '../data/me';
import { Filter, optionsOf, useFilter } from './form';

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
