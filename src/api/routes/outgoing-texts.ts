import { z } from 'zod';
import { campaignsWith } from '../../campaigns/store';
import { TEXT_CAUSES } from '../../messages/causes';
import { listOutgoing } from '../../messages/listing';
import { type OutgoingText, TEXT_KINDS, TEXT_STATES } from '../../messages/outgoing';
import { numbersFor } from '../../operations/phone-search';
import { formatUsd } from '../../platform/money';
import { iso, referenceFilter, tenantField, time, usd } from '../fields';
import { numberedPageQuery, pageOf } from '../paging';
import { listedTenant, route } from '../route';
import { type Listing, pageFrom, phoneFilter } from './message-lists';

const outgoingMessage = z.object({
  id: z.int(),
  key: z.string().describe('What it was queued under; for a reply, `reply:` and the inbound message id'),
  tenant: z.string(),
  kind: z.enum(TEXT_KINDS),
  campaign_id: z.string().nullable().describe('The campaign or single text that it belongs to'),
  line: z.int().nullable(),
  from: z.string(),
  to: z.string(),
  text: z.string(),
  state: z.enum(TEXT_STATES),
  cause: z.enum(TEXT_CAUSES).nullable().describe('Why it waits or did not arrive'),
  reason: z.string().nullable().describe("The cause in words, with the carrier's code"),
  message_id: z.string().nullable().describe("The carrier's id"),
  parts: z.int(),
  cost: usd,
  queued_at: time,
  sent_at: time.nullable(),
});

export type OutgoingMessage = z.infer<typeof outgoingMessage>;

function show(outgoing: OutgoingText): OutgoingMessage {
  const { id, key, kind, from, to, text, state, cause, reason, parts } = outgoing;
  return {
    id,
    key,
    tenant: outgoing.tenantId,
    kind,
    campaign_id: outgoing.campaignId,
    line: outgoing.line,
    from,
    to,
    text,
    state,
    cause,
    reason,
    message_id: outgoing.messageId,
    parts,
    cost: formatUsd(outgoing.charged),
    queued_at: outgoing.queuedAt.toISOString(),
    sent_at: iso(outgoing.sentAt),
  };
}

export const outgoingTextRoutes = [
  route({
    method: 'get',
    path: '/messages/outgoing',
    summary: 'List replies and campaign texts with their delivery, newest first',
    access: 'tenant',
    query: z.object({
      ...numberedPageQuery,
      tenant: tenantField,
      to: phoneFilter.describe('Keep to one recipient, in any usual spelling or by its last digits'),
      state: z.enum(TEXT_STATES).optional(),
      reference: referenceFilter,
    }),
    reply: pageOf(outgoingMessage),
    async handle(call) {
      const { context, query } = call;
      const tenantId = await listedTenant(call);
      const campaigns = await campaignsWith(context.db, tenantId, query.reference);
      const listing: Listing<OutgoingText, OutgoingMessage> = {
        phones: await numbersFor(context.db, { among: 'outgoing_texts', tenantId, typed: query.to }),
        read: (slice, to) => listOutgoing(context.db, { ...query, tenantId, to, campaigns }, slice),
        cursorOf: ({ id }) => id,
        show,
      };
      return pageFrom(listing, query);
    },
  }),
];
