import { createHash } from 'node:crypto';
import type { Request } from 'express';
import { z } from 'zod';
import {
  claimKey,
  differentRequest,
  keepReply,
  type Kept,
  releaseKey,
  spoilKey,
} from '../operations/idempotency';
import { Refusal } from '../platform/errors';
import { wasRefused } from './problems';
import { prefersJob, type Received, type Route } from './route';

export const idempotencyKey = z.string().regex(/^[ -~]{1,255}$/);

/** Carries a request out, unless it has an Idempotency-Key under which that has been done. */
export async function onlyOnce(
  route: Route,
  { context: { db, log }, key: { tenantId }, request }: Received,
  carryOut: () => Promise<string>,
  fileSha256: Buffer | null = null,
): Promise<{ json: string; replayed: boolean }> {
  const key = request.get('idempotency-key');
  if (key === undefined || route.method === 'get') return { json: await carryOut(), replayed: false };
  if (!idempotencyKey.safeParse(key).success)
    throw new Refusal('Idempotency-Key must be 1 to 255 printable ASCII characters, such as a UUID.');

  const keyed = { tenantId, key, sha256: fingerprintOf(route, request) };
  const kept = await claimKey(db, keyed);
  if (kept?.fileSha256 && !fileSha256?.equals(kept.fileSha256)) throw differentRequest();
  if (kept) return { json: replyOf(kept), replayed: true };

  const warn = (err: unknown): void =>
    log.warn({ err }, 'the fate of an Idempotency-Key could not be stored');
  const json = await carryOut().catch(async (error: unknown) => {
    await (wasRefused(error) ? releaseKey : spoilKey)(db, keyed).catch(warn);
    throw error;
  });
  await keepReply(db, keyed, { reply: route.revealsSecret ? null : json, fileSha256 }).catch(warn);
  return { json, replayed: false };
}

function replyOf({ reply }: Kept): string {
  if (reply !== null) return reply;
  throw new Refusal(
    'This request has been carried out. Its reply is not kept, since it held a secret or named someone who has been erased.',
    'conflict',
    { code: 'idempotency_key_spent' },
  );
}

/** The same for two requests that differ only in spacing or in the order of their fields. */
function fingerprintOf(route: Route, request: Request): Buffer {
  const { params, query, body = {} } = request;
  const canonical = JSON.stringify(
    [
      route.method,
      route.path,
      params,
      query,
      route.body && body,
      ...(prefersJob(route, request) ? ['job'] : []),
    ],
    (_name, value: unknown) =>
      value && typeof value === 'object' && !Array.isArray(value)
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : value,
  );
  return createHash('sha256').update(canonical).digest();
}
