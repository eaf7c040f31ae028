import { z } from 'zod';
import { getCampaign } from '../../campaigns/store';
import { reportAsPage } from '../../operations/report/page';
import { type Report, reportAsRows, reportOn } from '../../operations/report/report';
import { asBulkWork } from '../../platform/bulk-work';
import { type Call, route, visibleTo } from '../route';
import { campaignOf } from './campaign-views';

const query = z.object({
  with: z.string().optional().describe('The ids of further campaigns, separated by commas'),
});

async function reportFor(call: Call<z.infer<typeof query>, unknown>): Promise<Report> {
  const { db } = call.context;
  const first = await campaignOf(call);
  const asked = [first];
  for (const id of call.query.with?.split(',') ?? [])
    asked.push(visibleTo(call.key, 'campaign', await getCampaign(db, id)));
  return asBulkWork(first.tenantId, () => reportOn(db, asked));
}

export const campaignRecordRoutes = [
  route({
    method: 'get',
    path: '/campaigns/:id/report',
    summary:
      'Export who was told what and when, across a campaign and its follow-ups, and who was not reached',
    access: 'tenant',
    query,
    reply: 'csv',
    handle: async (call) => reportAsRows(await reportFor(call)),
  }),
  route({
    method: 'get',
    path: '/campaigns/:id/report/page',
    summary: 'Show the same report as one printable page',
    access: 'tenant',
    query,
    reply: 'html',
    handle: async (call) => reportAsPage(await reportFor(call)),
  }),
];
