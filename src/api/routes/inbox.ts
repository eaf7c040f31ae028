import { z } from 'zod';
import { campaignsWith } from '../../campaigns/store';
import { attachment } from '../../notifications/payloads';
import {
  type AnsweredMessage,
  getMessage,
  listMessages,
  MESSAGE_VIEWS,
  OVERRIDES,
} from '../../messages/listing';
import { TEXT_STATES } from '../../messages/outgoing';
import { reviewMessage } from '../../messages/review';
import { DECISIONS } from '../../messages/store';
import { numbersFor } from '../../operations/phone-search';
import { formatUsd } from '../../platform/money';
import { iso, referenceFilter, tenantField, time, usd } from '../fields';
import { numberedPageQuery, pageOf } from '../paging';
import { type Call, listedTenant, route, visibleTo } from '../route';
import { exportFrom, type Listing, pageFrom, phoneFilter } from './message-lists';

const inboundMessage = z.object({
  id: z.string().describe("The carrier's message id"),
  tenant: z.string(),
  unowned: z
    .boolean()
    .describe('No tenant owns or uses the number, so the operator keeps it under `default`'),
  from: z.string(),
  to: z.string(),
  text: z.string(),
  media: z.array(attachment),
  parts: z.int(),
  received_at: time.describe("By the carrier's clock"),
  handled_at: time.nullable().describe('When it was charged and forwarded; null while it waits for that'),
  twin_of: z.string().nullable().describe('The earlier message that this one seems to repeat'),
  keyword: z
    .string()
    .nullable()
    .describe('The keyword that it matched; STOP and START stand for their relatives'),
  campaign_id: z.string().nullable().describe('The campaign or single text that it replies to'),
  line: z.int().nullable(),
  answer: z.string().nullable().describe("Which of that campaign's `replies` it fits"),
  needs_review: z
    .boolean()
    .describe('It may be an opt-out, and nobody has decided yet. Its sender is held meanwhile.'),
  opt_out: z.boolean().describe('It counts as an opt-out, by its words or by a decision'),
  decision: z.enum(DECISIONS).nullable().describe('What a review made of it, or of the text that it repeats'),
  decided_at: time.nullable(),
  overridden_by: z
    .enum(OVERRIDES)
    .nullable()
    .describe('What has lifted this opt-out since: a later START, or removal from the do-not-call list'),
  carrier_replied: z.boolean().describe('Telnyx answered it itself'),
  reply: z.object({ text: z.string(), state: z.enum(TEXT_STATES), reason: z.string().nullable() }).nullable(),
  cost: usd,
});

export type InboundMessage = z.infer<typeof inboundMessage>;

function show(message: AnsweredMessage): InboundMessage {
  const { id, unowned, from, to, text, media, parts, keyword, reply } = message;
  return {
    id,
    tenant: message.tenantId,
    unowned,
    from,
    to,
    text,
    media,
    parts,
    received_at: message.receivedAt.toISOString(),
    handled_at: iso(message.handledAt),
    twin_of: message.duplicateOf,
    keyword,
    campaign_id: message.row?.campaignId ?? null,
    line: message.row?.line ?? null,
    answer: message.row?.answer ?? null,
    needs_review: message.intent === 'unclear' && !message.reviewedAt,
    opt_out: message.intent === 'stop' || message.decision === 'opt_out',
    decision: message.decision,
    decided_at: iso(message.reviewedAt),
    overridden_by: message.overriddenBy,
    carrier_replied: message.carrierReplied,
    reply,
    cost: formatUsd(message.price),
  };
}

const filter = z.object({
  tenant: tenantField,
  from: phoneFilter.describe('Keep to one sender, in any usual spelling or by its last digits'),
  reference: referenceFilter,
  only: z
    .enum(MESSAGE_VIEWS)
    .optional()
    .describe(
      'Those that need review, suspected twins, those to unowned numbers, or the latest from each sender',
    ),
});

async function listing(
  call: Call<z.infer<typeof filter>, unknown>,
): Promise<Listing<AnsweredMessage, InboundMessage>> {
  const tenantId = await listedTenant(call);
  const campaigns = await campaignsWith(call.context.db, tenantId, call.query.reference);
  return {
    phones: await numbersFor(call.context.db, { among: 'messages', tenantId, typed: call.query.from }),
    read: (slice, from) => listMessages(call.context.db, { ...call.query, tenantId, from, campaigns }, slice),
    cursorOf: ({ seq }) => seq,
    show,
  };
}

async function messageOf({ context, key, param }: Call<unknown, unknown>): Promise<AnsweredMessage> {
  return visibleTo(key, 'message', await getMessage(context.db, param('id')));
}

export const inboxRoutes = [
  route({
    method: 'get',
    path: '/messages',
    summary: 'List inbound texts, newest first',
    access: 'tenant',
    query: filter.extend(numberedPageQuery),
    reply: pageOf(inboundMessage),
    handle: async (call) => pageFrom(await listing(call), call.query),
  }),
  route({
    method: 'get',
    path: '/messages/export',
    summary: 'Export inbound texts, newest first',
    access: 'tenant',
    query: filter,
    reply: 'csv',
    handle: async (call) =>
      exportFrom(await listing(call), [
        'id',
        'tenant',
        'received_at',
        'from',
        'to',
        'text',
        'parts',
        'cost',
        'keyword',
        'twin_of',
        'needs_review',
        'unowned',
        'opt_out',
        'decision',
        'overridden_by',
      ]),
  }),
  route({
    method: 'get',
    path: '/messages/:id',
    summary: 'Show an inbound text with its reply',
    access: 'tenant',
    reply: inboundMessage,
    handle: async (call) => show(await messageOf(call)),
  }),
  route({
    method: 'post',
    path: '/messages/:id/review',
    summary: 'Decide, or decide again, whether a text and its repeats are an opt-out',
    access: 'tenant',
    body: z.strictObject({ opt_out: z.boolean() }),
    reply: inboundMessage,
    async handle(call) {
      await reviewMessage(call.context.db, await messageOf(call), call.body.opt_out);
      return show(await messageOf(call));
    },
  }),
];
