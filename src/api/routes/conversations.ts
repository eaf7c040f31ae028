import { z } from 'zod';
import { type Exchange, listConversation } from '../../operations/conversations';
import { tenantField, time } from '../fields';
import { pageOf, pageQuery, sliceOf, toPage } from '../paging';
import { listedTenant, route } from '../route';

const conversationEntry = z.object({
  kind: z.enum(['text', 'call']),
  direction: z.enum(['inbound', 'outbound']),
  id: z.string(),
  at: time,
  tenant: z.string(),
  phone: z.string(),
  our_number: z.string(),
  campaign_id: z.string().nullable(),
  text: z.string().nullable(),
  result: z.string().nullable().describe("An outgoing text's state, or a call's outcome"),
  reason: z.string().nullable(),
  answer: z.string().nullable(),
});

export type ConversationEntry = z.infer<typeof conversationEntry>;

function show({
  at,
  tenantId,
  ourNumber,
  campaignId,
  cursor: _cursor,
  ...rest
}: Exchange): ConversationEntry {
  return { ...rest, at: at.toISOString(), tenant: tenantId, our_number: ourNumber, campaign_id: campaignId };
}

export const conversationRoutes = [
  route({
    method: 'get',
    path: '/messages/conversation',
    summary: 'List the texts and calls with one number, both ways, newest first',
    access: 'tenant',
    query: z.object({
      ...pageQuery,
      cursor: z
        .string()
        .regex(/^\d{20}[ -~]{1,180}$/, 'must be the next_cursor of the page before')
        .optional(),
      tenant: tenantField,
      phone: z.string().max(64).describe('In any usual spelling'),
    }),
    reply: pageOf(conversationEntry),
    async handle(call) {
      const { context, query } = call;
      const found = await listConversation(context.db, await listedTenant(call), query.phone, sliceOf(query));
      return toPage(found, query.limit, ({ cursor }) => cursor, show);
    },
  }),
];
