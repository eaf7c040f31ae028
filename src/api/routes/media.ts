import type { Route } from '../route';

export const mediaRoutes: Route[] = [];
