import type { Route } from '../route';
import { campaignRoutes } from './campaigns';

export const ROUTES: Route[] = [...campaignRoutes];
