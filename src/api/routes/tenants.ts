import type { Route } from '../route';
import { tenantAccountRoutes } from './tenant-accounts';
import { tenantLedgerRoutes } from './tenant-ledger';

export const tenantRoutes: Route[] = [...tenantAccountRoutes, ...tenantLedgerRoutes];
