import { z } from 'zod';
import { isRealTelnyx } from '../../platform/settings';
import {
  createApiKey,
  getApiKey,
  listApiKeys,
  revokeApiKey,
  type StoredKey,
  USUAL_REQUESTS_PER_MINUTE,
} from '../../tenants/api-keys';
import { flag, iso, tenantField, time } from '../fields';
import { pageOf, pageQuery, sliceOf, toPage } from '../paging';
import { listedTenant, route, visibleTo } from '../route';
import type { Db } from '../../platform/db';

const keyReport = z.object({
  id: z.string(),
  name: z.string(),
  tenant: z.string().nullable().describe("Null for the operator's API keys"),
  read_only: z.boolean(),
  requests_per_minute: z.int(),
  created_at: time,
  expires_at: time.nullable(),
  revoked_at: time.nullable(),
});
const newKey = keyReport.extend({ secret: z.string().describe('Shown only this once') });

const me = z.object({
  key: keyReport,
  tenant: z.string().nullable().describe("Null for the operator's API keys"),
  simulated: z.boolean().describe('Telnyx is simulated, and nobody is rung'),
  temporal_ui_url: z.string().nullable().describe("Null for a tenant's API key"),
});

export const keyRequest = z.strictObject({
  name: z.string().trim().min(1).max(100).describe('Who or what will use it'),
  tenant: z.string().optional().describe("Without it, the API key is the operator's and can do everything"),
  expires_at: z.iso
    .datetime({ offset: true, error: 'must be a time like 2030-01-31T12:00:00Z' })
    .refine((text) => !(Date.parse(text) <= Date.now()), 'must be in the future')
    .optional(),
  read_only: z.boolean().default(false).describe('It can change nothing'),
  requests_per_minute: z
    .int()
    .min(1)
    .max(10_000_000)
    .optional()
    .describe(`${USUAL_REQUESTS_PER_MINUTE} unless given`),
});

export type KeyReport = z.infer<typeof keyReport>;
export type NewKey = z.infer<typeof newKey>;
export type Me = z.infer<typeof me>;

function showKey({
  id,
  name,
  tenantId,
  readOnly,
  requestsPerMinute,
  createdAt,
  expiresAt,
  revokedAt,
}: StoredKey): KeyReport {
  return {
    id,
    name,
    tenant: tenantId,
    read_only: readOnly,
    requests_per_minute: requestsPerMinute,
    created_at: createdAt.toISOString(),
    expires_at: iso(expiresAt),
    revoked_at: iso(revokedAt),
  };
}

export async function issueKey(
  db: Db,
  {
    name,
    tenant,
    expires_at,
    read_only: readOnly,
    requests_per_minute: requestsPerMinute,
  }: z.infer<typeof keyRequest>,
): Promise<NewKey> {
  const { id, secret } = await createApiKey(db, name, tenant ?? null, {
    expiresAt: expires_at ? new Date(expires_at) : undefined,
    readOnly,
    requestsPerMinute,
  });
  return { ...showKey(await getApiKey(db, id)), secret };
}

export const keyRoutes = [
  route({
    method: 'get',
    path: '/me',
    summary: 'Show the API key that was sent, and whom it acts for',
    access: 'tenant',
    reply: me,
    handle: async ({ context: { db, settings }, key }) => ({
      key: showKey(await getApiKey(db, key.id)),
      tenant: key.tenantId,
      simulated: !isRealTelnyx(settings),
      temporal_ui_url: key.tenantId ? null : (settings.RINGTRUE_TEMPORAL_UI_URL ?? null),
    }),
  }),
  route({
    method: 'post',
    path: '/keys',
    summary: 'Create an API key',
    access: 'operator',
    body: keyRequest,
    revealsSecret: true,
    reply: newKey,
    handle: ({ context, body }) => issueKey(context.db, body),
  }),
  route({
    method: 'get',
    path: '/keys',
    summary: 'List API keys, newest first',
    access: 'tenant',
    query: z.object({
      ...pageQuery,
      tenant: tenantField,
      all: flag.default(false).describe('Also those that were revoked or have expired'),
    }),
    reply: pageOf(keyReport),
    async handle(call) {
      const { context, query } = call;
      const filter = { tenantId: await listedTenant(call), all: query.all };
      return toPage(
        await listApiKeys(context.db, filter, sliceOf(query)),
        query.limit,
        ({ id }) => id,
        showKey,
      );
    },
  }),
  route({
    method: 'delete',
    path: '/keys/:id',
    summary: 'Revoke an API key',
    access: 'tenant',
    reply: keyReport,
    async handle({ context: { db }, key, param }) {
      const { id } = visibleTo(key, 'key', await getApiKey(db, param('id')));
      return showKey(await revokeApiKey(db, id));
    },
  }),
];
