import type { Route } from '../route';

export const messageRoutes: Route[] = [];
