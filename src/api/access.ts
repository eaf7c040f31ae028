import type { Request, Response } from 'express';
import type { Context } from '../context';
import { Refusal } from '../platform/errors';
import { hint } from '../platform/redis';
import { type ApiKey, findApiKey } from '../tenants/api-keys';
import { onlyReads, type Route } from './route';

const MINUTE_MS = 60_000;

export async function authenticate({ db }: Context, request: Request): Promise<ApiKey> {
  const secret = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  if (!secret) throw new Refusal('This needs an API key, as "Authorization: Bearer KEY".', 'unauthorized');
  const key = await findApiKey(db, secret);
  if (!key) throw new Refusal('This API key is unknown, revoked or expired.', 'unauthorized');
  return key;
}

export function checkAccess(route: Route, key: ApiKey): void {
  if (route.access === 'operator' && key.tenantId)
    throw new Refusal("This needs the operator's API key.", 'forbidden');
  if (key.readOnly && !onlyReads(route))
    throw new Refusal('This API key is read-only. Use one that may change things.', 'forbidden', {
      code: 'read_only_key',
    });
}

/** A key's minute begins with its first request. All API processes count in Redis, and without it nobody is refused. */
export async function limitRate(
  { redis }: Context,
  { id, requestsPerMinute }: ApiKey,
  response: Response,
): Promise<void> {
  const counter = `requests:${id}`;
  const replies = await hint(
    redis.multi().set(counter, 0, 'PX', MINUTE_MS, 'NX').incr(counter).pttl(counter).exec(),
  );
  const [, requests = 0, leftMs = 0] = (replies ?? []).map(([, reply]) => Number(reply));
  if (requests <= requestsPerMinute) return;
  const secs = Math.max(1, Math.ceil(leftMs / 1000));
  response.set('retry-after', String(secs));
  throw new Refusal(
    `This API key may make ${requestsPerMinute} requests a minute. Try again in ${secs} s.`,
    'too_many',
    { code: 'rate_limited' },
  );
}
