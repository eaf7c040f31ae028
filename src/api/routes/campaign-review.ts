import { z } from 'zod';
import { exportLeftOut, sharedPhonesIn } from '../../campaigns/plan-details';
import { flag } from '../fields';
import { route } from '../route';
import { campaignOf } from './campaign-views';

const sharedPhones = z.object({
  phones: z.int(),
  first: z.array(
    z.object({ phone: z.string(), rows: z.int(), lines: z.array(z.int()).describe('The first 20') }),
  ),
});

export type SharedPhones = z.infer<typeof sharedPhones>;

export const reviewRoutes = [
  route({
    method: 'get',
    path: '/campaigns/:id/plan/left-out',
    summary: 'Export every row that a start of this draft would leave out, and why',
    access: 'tenant',
    query: z.object({ again: flag.default(false).describe('As for the plan') }),
    reply: 'csv',
    handle: async (call) => exportLeftOut(call.context, await campaignOf(call), call.query.again),
  }),
  route({
    method: 'get',
    path: '/campaigns/:id/plan/shared-phones',
    summary: "Show the phones that more than one of a draft's rows would reach",
    access: 'tenant',
    reply: sharedPhones,
    handle: async (call) => sharedPhonesIn(call.context.db, (await campaignOf(call)).id),
  }),
];
