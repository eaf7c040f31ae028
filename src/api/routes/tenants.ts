import type { Route } from '../route';

export const tenantRoutes: Route[] = [];
