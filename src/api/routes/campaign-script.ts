import { definitionSchema } from '../../campaigns/definition';
import { route } from '../route';
import { campaignOf } from './campaign-views';

export const scriptRoutes = [
  route({
    method: 'get',
    path: '/campaigns/:id/script',
    summary: 'Show what a campaign says and how it is run, in the form in which it was created',
    access: 'tenant',
    reply: definitionSchema,
    handle: async (call) => (await campaignOf(call)).definition,
  }),
];
