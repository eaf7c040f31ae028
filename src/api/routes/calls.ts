import { z } from 'zod';
import { flowFields } from '../../notifications/payloads';
import { CALL_OUTCOMES } from '../../conversation/outcomes';
import { stopCall } from '../../calls/workflow-control';
import { type CallView, listCalls, viewCall } from '../../operations/calls';
import { CALL_STATES } from '../../operations/progress';
import {
  findSingleCall,
  type SingleCallView,
  stopSingleCall,
  viewSingleCall,
} from '../../operations/single-calls';
import { type Entry, SOURCES, timelineOf } from '../../operations/timeline';
import { formatUsd } from '../../platform/money';
import { callWorkflowId } from '../../platform/workflow-names';
import { flag, iso, referenceFilter, tenantField, time, usd } from '../fields';
import { pageOf, pageQuery, sliceOf, toPage } from '../paging';
import { type Call, listedTenant, route, tenantFilter, visibleTo } from '../route';

const progress = z.object({
  state: z.enum(CALL_STATES),
  since: time.describe('When it entered this state'),
  waiting_for: z.string(),
  until: time.describe('When the wait runs out; in the past if a move is due'),
  stuck: z.string().nullable().describe('Why it is stuck, if it is'),
});

export const callSummary = z.object({
  id: z.string(),
  tenant: z.string(),
  campaign: z.string().nullable(),
  campaign_name: z.string().nullable(),
  reference: z.string().nullable().describe("Its campaign's `reference`"),
  line: z.int().nullable().describe("The contact's line in the campaign's file"),
  direction: z.enum(['outbound', 'inbound']),
  phone: z.string().describe("The other party's number"),
  caller_id: z.string().describe('Our number'),
  progress: progress.nullable().describe('Null once the call is over'),
  placed: z
    .boolean()
    .describe('False if no phone was rung, as when Telnyx refused the dial. That is no attempt.'),
  outcome: z.enum(CALL_OUTCOMES).nullable().describe('Null while the call is live'),
  reason: z.string().nullable(),
  key: z.string().nullable(),
  answer: z.string().nullable(),
  ...flowFields,
  talk_secs: z.int(),
  cost: usd,
  started_at: time,
  answered_at: time.nullable(),
  ended_at: time.nullable(),
  settled_at: time.nullable(),
});

const timelineEntry = z.object({
  at: time.describe("When it happened; for an event, by the carrier's clock"),
  source: z.enum(SOURCES),
  name: z.string(),
  detail: z.string().nullable(),
  leg: z.enum(['main', 'transfer']).nullable(),
  delivery: z
    .object({
      event_id: z.string(),
      arrived_at: time,
      repeats: z.int(),
      late: z.boolean(),
      recovered: z.boolean(),
    })
    .nullable()
    .describe('How an event reached us'),
  amount: usd.nullable().describe('What a ledger entry did to the balance'),
});

const callReport = callSummary.extend({
  revision: z.int().describe('1 at settlement, and one more for each correction'),
  carrier_cost: usd.nullable().describe("What Telnyx charged; null for a tenant's API key"),
  events_pruned: z.boolean(),
  attempts: z
    .array(z.string())
    .describe(
      'For the id that `POST /v1/calls` gave, the id of each of its attempts. The rest shows the latest.',
    ),
  workflow_id: z.string(),
  workflow_url: z.string().nullable().describe("Its page in the Temporal UI; null for a tenant's API key"),
  timeline: z.array(timelineEntry),
});

const ofTenant = z.object({ tenant: tenantField });

export type CallProgress = z.infer<typeof progress>;
export type CallSummary = z.infer<typeof callSummary>;
export type TimelineEntry = z.infer<typeof timelineEntry>;
export type CallReport = z.infer<typeof callReport>;

export function showCall(call: CallView): CallSummary {
  const { id, line, direction, phone, outcome, reason, key, answer, progress: now } = call;
  return {
    id,
    tenant: call.tenantId,
    campaign: call.campaignId,
    campaign_name: call.campaignName,
    reference: call.reference,
    line,
    direction,
    phone,
    caller_id: call.callerId,
    progress: now && {
      state: now.state,
      since: new Date(now.since).toISOString(),
      waiting_for: now.waitingFor,
      until: new Date(now.until).toISOString(),
      stuck: now.stuck,
    },
    placed: call.placed,
    outcome,
    reason,
    key,
    answer,
    answers: call.answers,
    last_step: call.lastStep,
    talk_secs: call.talkSecs,
    cost: formatUsd(call.price),
    started_at: call.admittedAt.toISOString(),
    answered_at: iso(call.answeredAt),
    ended_at: iso(call.endedAt),
    settled_at: iso(call.settledAt),
  };
}

function showEntry({ at, source, name, detail, leg = null, delivery, amount }: Entry): TimelineEntry {
  return {
    at: at.toISOString(),
    source,
    name,
    detail,
    leg,
    delivery: delivery
      ? {
          event_id: delivery.eventId,
          arrived_at: delivery.arrivedAt.toISOString(),
          repeats: delivery.repeats,
          late: delivery.late,
          recovered: delivery.recovered,
        }
      : null,
    amount: amount === undefined ? null : formatUsd(amount),
  };
}

type CallRequest = Call<z.infer<typeof ofTenant>, unknown>;

/** The id is that of one attempt, or that which `POST /calls` gave. */
async function callOf({ context, key, param, query }: CallRequest): Promise<SingleCallView> {
  const single = await findSingleCall(context.db, param('id'));
  const alone = (call: CallView): SingleCallView => ({ ...call, attempts: [call.id], latest: call });
  return visibleTo(
    { ...key, tenantId: tenantFilter(key, query.tenant) },
    'call',
    single ? await viewSingleCall(context, single) : alone(await viewCall(context, param('id'))),
  );
}

async function reportOf(request: CallRequest): Promise<CallReport> {
  const { db, settings, temporal } = request.context;
  const { attempts, latest, ...call } = await callOf(request);
  const operator = !request.key.tenantId;
  const [ui, workflowId] = [
    operator && latest && settings.RINGTRUE_TEMPORAL_UI_URL,
    callWorkflowId(latest?.id ?? call.id),
  ];
  const timeline = latest ? await timelineOf(db, latest) : [];
  return {
    ...showCall(call),
    revision: call.revision,
    carrier_cost: operator && call.carrierCost !== null ? formatUsd(call.carrierCost) : null,
    events_pruned: call.sealed,
    attempts,
    workflow_id: workflowId,
    workflow_url: ui ? `${ui}/namespaces/${temporal.options.namespace}/workflows/${workflowId}` : null,
    timeline: timeline.filter(({ internal }) => operator || !internal).map(showEntry),
  };
}

export const callRoutes = [
  route({
    method: 'get',
    path: '/calls',
    summary: 'List calls, newest first',
    access: 'tenant',
    query: z.object({
      ...pageQuery,
      tenant: tenantField,
      phone: z.string().min(1).max(50).optional().describe('In any usual spelling, or its last digits'),
      campaign: z.string().optional(),
      reference: referenceFilter,
      outcome: z.enum(CALL_OUTCOMES).optional(),
      placed: flag.optional().describe('Only calls that were placed, or with false only dials that were not'),
      live: flag.optional().describe('Only calls that hold a channel, or with false only settled ones'),
      stuck: flag.optional().describe('Only live calls that are past their deadline'),
    }),
    reply: pageOf(callSummary),
    async handle(call) {
      const { context, query } = call;
      const filter = { ...query, tenantId: await listedTenant(call) };
      return toPage(await listCalls(context, filter, sliceOf(query)), query.limit, ({ id }) => id, showCall);
    },
  }),
  route({
    method: 'get',
    path: '/calls/:id',
    summary: 'Show a call with its timeline',
    access: 'tenant',
    query: ofTenant,
    reply: callReport,
    handle: reportOf,
  }),
  route({
    method: 'post',
    path: '/calls/:id/hangup',
    summary: 'Hang up a call, or withdraw it if it has not been dialed',
    access: 'tenant',
    query: ofTenant,
    reply: callReport,
    async handle(request) {
      const reason = `The ${request.key.tenantId ? 'tenant' : 'operator'} hung it up.`;
      const { id, campaignId } = await callOf(request);
      await (id === campaignId ? stopSingleCall : stopCall)(request.context, id, reason);
      return reportOf(request);
    },
  }),
];
