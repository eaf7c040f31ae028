import { z } from 'zod';
import { definitionSchema } from '../../campaigns/definition';
import { draftUpdate } from '../../campaigns/update-draft';
import { route } from '../route';
import { campaignOf, campaignReport, reportOf } from './campaign-views';

export const updateRoute = route({
  method: 'post',
  path: '/campaigns/:id/update',
  summary: "Create a draft with a changed list; starting it updates the campaign's rows",
  access: 'tenant',
  takesFile: true,
  long: true,
  query: z.object(definitionSchema.pick({ sheet: true, encoding: true, end_at: true }).shape),
  reply: campaignReport,
  async handle(call) {
    const { context, file, query } = call;
    return reportOf(context, await draftUpdate(context, await campaignOf(call), file, query));
  },
});
