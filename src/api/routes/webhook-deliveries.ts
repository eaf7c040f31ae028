import { z } from 'zod';
import {
  type Delivery,
  DELIVERY_STATES,
  listDeliveries,
  queueTest,
  replayEvent,
  replayUndelivered,
} from '../../notifications/deliveries';
import { WEBHOOK_TYPES } from '../../notifications/payloads';
import { iso, time } from '../fields';
import { numberedPageQuery, pageOf, toPage } from '../paging';
import { route } from '../route';
import { dayOrTime } from './tenant-fields';
import { endpointIn } from './webhook-endpoints';

const deliveryReport = z.object({
  id: z.string().describe("The event's id, as in the `webhook-id` header"),
  type: z.enum(WEBHOOK_TYPES),
  state: z.enum(DELIVERY_STATES),
  created_at: time,
  attempts: z.int().describe('Since it was written or last replayed'),
  next_attempt_at: time.nullable(),
  last_attempt_at: time.nullable(),
  last_status: z.int().nullable(),
  last_error: z.string().nullable(),
  data: z.unknown(),
});
const replayReport = z.object({ queued: z.int() });

export type DeliveryReport = z.infer<typeof deliveryReport>;
export type ReplayReport = z.infer<typeof replayReport>;

function show(delivery: Delivery): DeliveryReport {
  const { type, state, attempts, data } = delivery;
  return {
    id: delivery.eventId,
    type,
    state,
    created_at: delivery.createdAt.toISOString(),
    attempts,
    next_attempt_at: state === 'pending' ? delivery.dueAt.toISOString() : null,
    last_attempt_at: iso(delivery.lastAttemptAt),
    last_status: delivery.lastStatus,
    last_error: delivery.lastError,
    data,
  };
}

export const webhookDeliveryRoutes = [
  route({
    method: 'get',
    path: '/webhooks/:id/deliveries',
    summary: "List an endpoint's deliveries, newest first",
    access: 'tenant',
    query: z.object({ ...numberedPageQuery, state: z.enum(DELIVERY_STATES).optional() }),
    reply: pageOf(deliveryReport),
    async handle(call) {
      const { state, limit, cursor } = call.query;
      const found = await listDeliveries(
        call.context.db,
        (await endpointIn(call)).id,
        state,
        limit + 1,
        cursor,
      );
      return toPage(found, limit, ({ id }) => id, show);
    },
  }),
  route({
    method: 'post',
    path: '/webhooks/:id/deliveries/:event/replay',
    summary: 'Send one event again, under the same id',
    access: 'tenant',
    reply: deliveryReport,
    handle: async (call) =>
      show(await replayEvent(call.context.db, (await endpointIn(call)).id, call.param('event'))),
  }),
  route({
    method: 'post',
    path: '/webhooks/:id/replay',
    summary: 'Send again, now, every event that has failed or is waiting for a retry',
    access: 'tenant',
    body: z.strictObject({ since: dayOrTime.optional() }),
    reply: replayReport,
    handle: async (call) => ({
      queued: await replayUndelivered(call.context.db, (await endpointIn(call)).id, call.body.since),
    }),
  }),
  route({
    method: 'post',
    path: '/webhooks/:id/test',
    summary: 'Send a `webhook.test` event',
    access: 'tenant',
    reply: deliveryReport,
    handle: async (call) => show(await queueTest(call.context.db, (await endpointIn(call)).id)),
  }),
];
