import type { Route } from '../route';
import { campaignRoutes } from './campaigns';
import { mediaRoutes } from './media';
import { messageRoutes } from './messages';
import { tenantRoutes } from './tenants';

export const ROUTES: Route[] = [...campaignRoutes, ...mediaRoutes, ...tenantRoutes, ...messageRoutes];
