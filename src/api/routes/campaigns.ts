import { z } from 'zod';
import { OUTCOMES } from '../../calls/outcomes';
import { type Definition, definitionSchema } from '../../campaigns/definition';
import { exportRows } from '../../campaigns/export';
import { importContacts } from '../../campaigns/import';
import { changeCampaign, createDraft, startCampaign, wakeCampaign } from '../../campaigns/lifecycle';
import { type Campaign, CAMPAIGN_STATES, getCampaign, listCampaigns } from '../../campaigns/store';
import { totalsOf } from '../../campaigns/totals';
import { WAITS } from '../../campaigns/waits';
import type { Context } from '../../context';
import { formatUsd } from '../../platform/money';
import { pageOf, pageQuery, toPage } from '../paging';
import { actingTenant, type Call, route, tenantFilter, visibleTo } from '../route';

const time = z.iso.datetime();

const campaignSummary = z.object({
  id: z.string(),
  tenant: z.string(),
  name: z.string(),
  state: z.enum(CAMPAIGN_STATES),
  waiting: z.object({ for: z.string(), why: z.string(), until: time.nullable() }).nullable(),
  created_at: time,
  started_at: time.nullable(),
  finished_at: time.nullable(),
});

const campaignReport = campaignSummary.extend({
  totals: z.object({
    contacts: z.int(),
    remaining: z.int(),
    outcomes: z.partialRecord(z.enum(OUTCOMES), z.int()),
    dials: z.int(),
    live: z.int(),
    cost: z.string(),
  }),
});

const campaignStart = campaignReport.extend({ result: z.enum(['started', 'resumed', 'already_finished']) });

export type CampaignSummary = z.infer<typeof campaignSummary>;
export type CampaignReport = z.infer<typeof campaignReport>;
export type CampaignStart = z.infer<typeof campaignStart>;

function summaryOf(campaign: Campaign): CampaignSummary {
  const { id, name, state, waitingFor } = campaign;
  const iso = (date: Date | null): string | null => date?.toISOString() ?? null;
  return {
    id,
    tenant: campaign.tenantId,
    name,
    state,
    waiting: waitingFor
      ? { for: waitingFor, why: WAITS[waitingFor as keyof typeof WAITS], until: iso(campaign.waitingUntil) }
      : null,
    created_at: campaign.createdAt.toISOString(),
    started_at: iso(campaign.startedAt),
    finished_at: iso(campaign.finishedAt),
  };
}

async function reportOf({ db }: Context, id: string): Promise<CampaignReport> {
  const summary = summaryOf(await getCampaign(db, id));
  const totals = await totalsOf(db, id);
  return { ...summary, totals: { ...totals, cost: formatUsd(totals.cost) } };
}

export async function campaignOf({ context, key, param }: Call<unknown, unknown>): Promise<Campaign> {
  return visibleTo(key, 'campaign', await getCampaign(context.db, param('id')));
}

export const campaignRoutes = [
  route({
    method: 'post',
    path: '/campaigns',
    summary: 'Create a draft campaign',
    access: 'tenant',
    body: definitionSchema.extend({ tenant: z.string().optional() }),
    reply: campaignReport,
    async handle({ context, key, body: { tenant, ...definition } }) {
      return reportOf(
        context,
        await createDraft(context, actingTenant(key, tenant), definition as Definition),
      );
    },
  }),
  route({
    method: 'put',
    path: '/campaigns/:id/contacts',
    summary: "Upload a draft's contact file",
    access: 'tenant',
    takesFile: true,
    reply: campaignReport,
    async handle(call) {
      const { id } = await campaignOf(call);
      await importContacts(call.context, id, call.request);
      return reportOf(call.context, id);
    },
  }),
  route({
    method: 'post',
    path: '/campaigns/:id/start',
    summary: 'Start a draft, or resume the same campaign if it was started before',
    access: 'tenant',
    body: z.strictObject({ again: z.boolean().default(false) }),
    reply: campaignStart,
    async handle(call) {
      const { id, result } = await startCampaign(call.context, (await campaignOf(call)).id, call.body);
      return { ...(await reportOf(call.context, id)), result };
    },
  }),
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
    method: 'get',
    path: '/campaigns',
    summary: 'List campaigns, newest first',
    access: 'tenant',
    query: z.object({ ...pageQuery, tenant: z.string().optional() }),
    reply: pageOf(campaignSummary),
    async handle({ context, key, query: { tenant, limit, cursor } }) {
      const found = await listCampaigns(context.db, tenantFilter(key, tenant), limit + 1, cursor);
      return toPage(found, limit, ({ id }) => id, summaryOf);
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
  route({
    method: 'get',
    path: '/campaigns/:id/export',
    summary: 'Export the result of every row of the contact file',
    access: 'tenant',
    reply: 'csv',
    handle: async (call) => exportRows(call.context.db, await campaignOf(call)),
  }),
];
