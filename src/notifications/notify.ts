import { asJson, type Db, rows } from '../platform/db';
import type { WebhookData, WebhookType } from './payloads';

export type TenantEvent = {
  [Type in WebhookType]: {
    type: Type;
    /** An event with the same type and key is written once. */
    key: string;
    data: WebhookData<Type>;
  };
}[WebhookType];

/** For an event that costs something to put together. */
export async function isSubscribed(db: Db, tenantId: string, type: WebhookType): Promise<boolean> {
  return (await rows(db, 'SELECT FROM subscribers($1, $2) LIMIT 1', [tenantId, type])).length > 0;
}

/** Queues events for the tenant's endpoints. Call it in the transaction that causes them. */
export async function notify(db: Db, tenantId: string, events: TenantEvent[]): Promise<void> {
  if (events.length === 0) return;
  await rows(
    db,
    `SELECT count(notify_tenant($1, type, key, data))
     FROM json_to_recordset($2) AS event (type text, key text, data json)
     WHERE EXISTS (SELECT FROM webhook_endpoints WHERE tenant_id = $1)`,
    [tenantId, asJson(events)],
  );
}
