import { randomBytes } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import type { WebhookType } from './payloads';
import type { SignedRequest } from './poster';

export interface WebhookEvent {
  eventId: string;
  type: WebhookType;
  createdAt: Date;
  data: unknown;
}

export const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

/** An event as it is sent, signed per Standard Webhooks with each secret. */
export function signedRequestOf(
  { eventId: id, type, createdAt, data }: WebhookEvent,
  tenant: string,
  secrets: string[],
): SignedRequest {
  const body = JSON.stringify({ id, type, timestamp: createdAt, tenant, data });
  const now = new Date();
  return {
    body,
    headers: {
      'content-type': 'application/json',
      'user-agent': 'Ringtrue',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': secrets.map((secret) => new Webhook(secret).sign(id, now, body)).join(' '),
    },
  };
}
