import { clearAlert } from '../platform/alerts';
import type { Context } from '../context';
import { type Db, firstRow, lock, oneRow, rows, transaction } from '../platform/db';
import { Refusal } from '../platform/errors';
import { randomId } from '../platform/ids';
import type { Settings } from '../platform/settings';
import { getTenant } from '../tenants/tenants';
import { checkPublicHost } from './addresses';
import { newSecret } from './signed-requests';
import type { WebhookType } from './payloads';

export interface WebhookEndpoint {
  id: string;
  tenantId: string;
  url: string;
  /** Null for every type. */
  events: WebhookType[] | null;
  enabled: boolean;
  secret: string;
  failingSince: Date | null;
  lastError: string | null;
  createdAt: Date;
}

export type EndpointChange = Partial<Pick<WebhookEndpoint, 'url' | 'events' | 'enabled'>>;

/** The kind of alert that says that an endpoint has missed events. Its subject is the endpoint. */
export const ENDPOINT_ALERT = 'webhook_endpoint';

const MAX_ENDPOINTS = 10;
const ENDPOINT = `id, tenant_id AS "tenantId", url, events, enabled, secret, failing_since AS "failingSince",
  last_error AS "lastError", created_at AS "createdAt"`;

function checkUrl(settings: Settings, url: string): void {
  if (!settings.RINGTRUE_ALLOW_PRIVATE_WEBHOOKS) checkPublicHost(new URL(url));
}

async function oneEndpoint(
  db: Db,
  statement: string,
  id: string,
  ...values: unknown[]
): Promise<WebhookEndpoint> {
  const endpoint = await firstRow<WebhookEndpoint>(db, statement, [id, ...values]);
  if (!endpoint) throw new Refusal(`There is no webhook endpoint ${id}.`, 'not_found');
  return endpoint;
}

export function createEndpoint(
  { db, settings }: Context,
  tenantId: string,
  { url, events }: Pick<WebhookEndpoint, 'url' | 'events'>,
): Promise<WebhookEndpoint> {
  checkUrl(settings, url);
  return transaction(db, async (tx) => {
    await getTenant(tx, tenantId);
    await lock(tx, `webhook-endpoints:${tenantId}`);
    if ((await listEndpoints(tx, tenantId, MAX_ENDPOINTS)).length === MAX_ENDPOINTS)
      throw new Refusal(
        `A tenant may have ${MAX_ENDPOINTS} webhook endpoints. Remove one first.`,
        'conflict',
      );
    return oneRow(
      tx,
      `INSERT INTO webhook_endpoints (id, tenant_id, url, events, secret) VALUES ($1, $2, $3, $4, $5) RETURNING ${ENDPOINT}`,
      [randomId(), tenantId, url, events, newSecret()],
    );
  });
}

export function getEndpoint(db: Db, id: string): Promise<WebhookEndpoint> {
  return oneEndpoint(db, `SELECT ${ENDPOINT} FROM webhook_endpoints WHERE id = $1`, id);
}

export function listEndpoints(
  db: Db,
  tenantId: string | null,
  limit: number,
  afterId = '',
): Promise<WebhookEndpoint[]> {
  return rows(
    db,
    `SELECT ${ENDPOINT} FROM webhook_endpoints WHERE ($1::text IS NULL OR tenant_id = $1) AND id > $3 ORDER BY id LIMIT $2`,
    [tenantId, limit, afterId],
  );
}

export function changeEndpoint(
  { db, settings }: Context,
  id: string,
  change: EndpointChange,
): Promise<WebhookEndpoint> {
  if (change.url) checkUrl(settings, change.url);
  return oneEndpoint(
    db,
    `UPDATE webhook_endpoints e SET (url, events, enabled) = (SELECT url, events, enabled FROM jsonb_populate_record(e, $2))
     WHERE id = $1 RETURNING ${ENDPOINT}`,
    id,
    JSON.stringify(change),
  );
}

/** The old secret signs too for a day, so that the receiver can change over without losing an event. */
export function rotateSecret(db: Db, id: string): Promise<WebhookEndpoint> {
  return oneEndpoint(
    db,
    `UPDATE webhook_endpoints SET secret = $2, old_secret = secret, old_secret_until = now() + interval '1 day'
     WHERE id = $1 RETURNING ${ENDPOINT}`,
    id,
    newSecret(),
  );
}

export async function removeEndpoint(db: Db, id: string): Promise<void> {
  await rows(db, 'DELETE FROM webhook_endpoints WHERE id = $1', [id]);
  await rows(db, 'DELETE FROM webhook_deliveries WHERE endpoint_id = $1', [id]);
  await clearAlert(db, { kind: ENDPOINT_ALERT, subject: id });
}
