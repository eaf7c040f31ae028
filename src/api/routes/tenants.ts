import type { Route } from '../route';
import { rateRoutes } from './rates';
import { tenantAccountRoutes } from './tenant-accounts';
import { tenantLedgerRoutes } from './tenant-ledger';
import { webhookDeliveryRoutes } from './webhook-deliveries';
import { webhookEndpointRoutes } from './webhook-endpoints';

export const tenantRoutes: Route[] = [
  ...tenantAccountRoutes,
  ...tenantLedgerRoutes,
  ...rateRoutes,
  ...webhookEndpointRoutes,
  ...webhookDeliveryRoutes,
];
