import { z } from 'zod';
import { listRepeats, type Repeat } from '../../messages/listing';
import { tenantField, time } from '../fields';
import { numberedPageQuery, pageOf } from '../paging';
import { type Call, listedTenant, route } from '../route';
import { exportFrom, type Listing, pageFrom } from './message-lists';

const messageRepeat = z.object({
  key: z.string().describe('The id by which it was known to be a repeat'),
  message_id: z.string(),
  event_id: z.string().describe('Of the dropped webhook'),
  tenant: z.string(),
  dropped_by: z.enum(['redis', 'postgres']),
  received_at: time,
});

export type MessageRepeat = z.infer<typeof messageRepeat>;

const filter = z.object({ tenant: tenantField });

async function listing(call: Call<z.infer<typeof filter>, unknown>): Promise<Listing<Repeat, MessageRepeat>> {
  const tenantId = await listedTenant(call);
  return {
    read: (slice) => listRepeats(call.context.db, tenantId, slice),
    cursorOf: ({ id }) => id,
    show: (repeat) => ({
      key: repeat.key,
      message_id: repeat.messageId,
      event_id: repeat.eventId,
      tenant: repeat.tenantId,
      dropped_by: repeat.droppedBy,
      received_at: repeat.receivedAt.toISOString(),
    }),
  };
}

export const messageRepeatRoutes = [
  route({
    method: 'get',
    path: '/messages/repeats',
    summary: 'List the webhooks that were dropped as repeats of a text, newest first',
    access: 'tenant',
    query: filter.extend(numberedPageQuery),
    reply: pageOf(messageRepeat),
    handle: async (call) => pageFrom(await listing(call), call.query),
  }),
  route({
    method: 'get',
    path: '/messages/repeats/export',
    summary: 'Export the webhooks that were dropped as repeats of a text',
    access: 'tenant',
    query: filter,
    reply: 'csv',
    handle: async (call) => exportFrom(await listing(call), messageRepeat.keyof().options),
  }),
];
