import { z } from 'zod';
import {
  changeEndpoint,
  createEndpoint,
  getEndpoint,
  listEndpoints,
  removeEndpoint,
  rotateSecret,
  type WebhookEndpoint,
} from '../../notifications/endpoints';
import { WEBHOOK_TYPES } from '../../notifications/payloads';
import { iso, tenantField, time } from '../fields';
import { pageOf, pageQuery, toPage } from '../paging';
import { actingTenant, type Call, listedTenant, route, visibleTo } from '../route';

const events = z.array(z.enum(WEBHOOK_TYPES)).min(1).max(100).nullable().describe('Null for every type');
const url = z
  .url({ protocol: /^https?$/, normalize: true, error: 'must be a URL that starts with https:// or http://' })
  .max(2000);

const endpointReport = z.object({
  id: z.string(),
  tenant: z.string(),
  url: z.string(),
  events,
  enabled: z.boolean(),
  failing_since: time.nullable(),
  last_error: z.string().nullable(),
  created_at: time,
});
const endpointWithSecret = endpointReport.extend({ secret: z.string().describe('Shown only this once') });

export type EndpointReport = z.infer<typeof endpointReport>;
export type EndpointWithSecret = z.infer<typeof endpointWithSecret>;

function show(endpoint: WebhookEndpoint): EndpointReport {
  const { id, url, events, enabled } = endpoint;
  return {
    id,
    tenant: endpoint.tenantId,
    url,
    events,
    enabled,
    failing_since: iso(endpoint.failingSince),
    last_error: endpoint.lastError,
    created_at: endpoint.createdAt.toISOString(),
  };
}

const reveal = (endpoint: WebhookEndpoint): EndpointWithSecret => ({
  ...show(endpoint),
  secret: endpoint.secret,
});

export async function endpointIn({ context, key, param }: Call<unknown, unknown>): Promise<WebhookEndpoint> {
  return visibleTo(key, 'webhook endpoint', await getEndpoint(context.db, param('id')));
}

export const webhookEndpointRoutes = [
  route({
    method: 'post',
    path: '/webhooks',
    summary: "Add an endpoint for a tenant's webhooks",
    access: 'tenant',
    body: z.strictObject({ tenant: z.string().optional(), url, events: events.default(null) }),
    reply: endpointWithSecret,
    revealsSecret: true,
    handle: async ({ context, key, body }) =>
      reveal(await createEndpoint(context, actingTenant(key, body.tenant), body)),
  }),
  route({
    method: 'get',
    path: '/webhooks',
    summary: 'List webhook endpoints',
    access: 'tenant',
    query: z.object({ ...pageQuery, tenant: tenantField }),
    reply: pageOf(endpointReport),
    async handle(call) {
      const { limit, cursor } = call.query;
      const found = await listEndpoints(call.context.db, await listedTenant(call), limit + 1, cursor);
      return toPage(found, limit, ({ id }) => id, show);
    },
  }),
  route({
    method: 'get',
    path: '/webhooks/:id',
    summary: 'Show a webhook endpoint',
    access: 'tenant',
    reply: endpointReport,
    handle: async (call) => show(await endpointIn(call)),
  }),
  route({
    method: 'patch',
    path: '/webhooks/:id',
    summary: "Change a webhook endpoint; a disabled one's events wait",
    access: 'tenant',
    body: z.strictObject({ url, events, enabled: z.boolean() }).partial(),
    reply: endpointReport,
    handle: async (call) => show(await changeEndpoint(call.context, (await endpointIn(call)).id, call.body)),
  }),
  route({
    method: 'delete',
    path: '/webhooks/:id',
    summary: 'Remove a webhook endpoint and its deliveries',
    access: 'tenant',
    reply: endpointReport,
    async handle(call) {
      const endpoint = await endpointIn(call);
      await removeEndpoint(call.context.db, endpoint.id);
      return show(endpoint);
    },
  }),
  route({
    method: 'post',
    path: '/webhooks/:id/rotate',
    summary: 'Give an endpoint a new secret; the old one also signs for a day',
    access: 'tenant',
    reply: endpointWithSecret,
    revealsSecret: true,
    handle: async (call) => reveal(await rotateSecret(call.context.db, (await endpointIn(call)).id)),
  }),
];
