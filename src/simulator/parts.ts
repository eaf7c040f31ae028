import type { Express } from 'express';
import type { Endpoint } from './endpoint';
import type { Exchange } from './exchange';
import type { Webhooks } from './webhooks';
import type { World } from './world';

/** What each area of the simulated API is built on. */
export interface Parts {
  app: Express;
  endpoint: Endpoint;
  world: World;
  webhooks: Webhooks;
  exchange: Exchange;
}
