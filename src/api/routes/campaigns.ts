import { z } from 'zod';
import { dialsPerSecond, maxChannels } from '../../campaigns/definition';
import { changeCampaign, changePace, resumeAll } from '../../campaigns/lifecycle';
import { listCampaigns } from '../../campaigns/store';
import { flag, referenceFilter, tenantField } from '../fields';
import { pageOf, pageQuery, toPage } from '../paging';
import { listedTenant, route } from '../route';
import { draftRoutes } from './campaign-drafts';
import { resultRoutes } from './campaign-results';
import { scriptRoutes } from './campaign-script';
import { updateRoute } from './campaign-update';
import { campaignOf, campaignReport, campaignSummary, reportOf, summaryOf } from './campaign-views';
import { wakeCampaign } from '../../campaigns/workflow-control';

export type { CampaignPlan } from './campaign-drafts';
export type { CampaignProgress } from './campaign-results';
export type { CampaignContact, CampaignReport, CampaignStart, CampaignSummary } from './campaign-views';

export const campaignRoutes = [
  ...draftRoutes,
  updateRoute,
  ...(['pause', 'resume', 'cancel'] as const).map((change) =>
    route({
      method: 'post',
      path: `/campaigns/:id/${change}`,
      summary: `${change[0]?.toUpperCase()}${change.slice(1)} a campaign`,
      access: 'tenant',
      reply: campaignReport,
      async handle(call) {
        const { id } = await campaignOf(call);
        await changeCampaign(call.context, id, change);
        await wakeCampaign(call.context, id);
        return reportOf(call.context, id);
      },
    }),
  ),
  route({
    method: 'post',
    path: '/campaigns/resume',
    summary: 'Resume every paused campaign and single call',
    access: 'tenant',
    query: z.object({ tenant: tenantField }),
    reply: z.object({ campaigns: z.array(z.string()).describe('Their ids'), single_calls: z.int() }),
    handle: async (call) => resumeAll(call.context, await listedTenant(call)),
  }),
  route({
    method: 'patch',
    path: '/campaigns/:id',
    summary: "Change a campaign's channels and pace; null lifts its own limit",
    access: 'tenant',
    body: z.strictObject({ max_channels: maxChannels.nullish(), dials_per_second: dialsPerSecond.nullish() }),
    reply: campaignReport,
    async handle(call) {
      const { id } = await campaignOf(call);
      await changePace(call.context, id, call.body);
      return reportOf(call.context, id);
    },
  }),
  route({
    method: 'get',
    path: '/campaigns',
    summary: 'List campaigns, newest first',
    access: 'tenant',
    query: z.object({
      ...pageQuery,
      tenant: tenantField,
      single: flag.optional().describe('Those that stand for single calls, instead of the others'),
      reference: referenceFilter.describe(
        'Only those with this `reference`, single calls and texts among them',
      ),
    }),
    reply: pageOf(campaignSummary),
    async handle(call) {
      const { single, reference, limit, cursor } = call.query;
      const filter = { tenantId: await listedTenant(call), single, reference, afterId: cursor };
      return toPage(
        await listCampaigns(call.context.db, filter, limit + 1),
        limit,
        ({ id }) => id,
        summaryOf,
      );
    },
  }),
  route({
    method: 'get',
    path: '/campaigns/:id',
    summary: 'Show a campaign with its totals',
    access: 'tenant',
    reply: campaignReport,
    handle: async (call) => reportOf(call.context, (await campaignOf(call)).id),
  }),
  ...scriptRoutes,
  ...resultRoutes,
];
