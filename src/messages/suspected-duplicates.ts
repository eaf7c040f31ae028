import { createHash } from 'node:crypto';
import type { Redis } from 'ioredis';
import { rows, type Tx } from '../platform/db';
import { hint } from '../platform/redis';
import type { Message } from './store';

// A suspected duplicate is the same text under another message id: a carrier's resend, or someone repeating
// themselves. Users know it as a twin.

const WINDOW_SECS = 60;

export interface Print {
  id: string;
  fingerprint: string;
  at: Date;
}

/** Attachments count as part of the body, or two photos with no caption would be duplicates. */
export function fingerprintOf({
  from,
  to,
  text,
  media,
}: Pick<Message, 'from' | 'to' | 'text' | 'media'>): string {
  const attachments = media.map(({ sha256, url }) => sha256 ?? url);
  return createHash('sha256')
    .update(JSON.stringify([from, to, text, ...attachments]))
    .digest('hex');
}

/**
 * Maps each duplicate among these messages to its first, given those whose first is in an earlier batch. A duplicate is
 * nobody's first, so how messages fall into batches changes nothing.
 */
export function pairDuplicates(prints: Print[], known: Map<string, string>): Map<string, string> {
  const firsts = new Map(known);
  const originals = new Map<string, Print[]>();
  for (const print of prints.filter(({ id }) => !known.has(id))) {
    const alike = originals.get(print.fingerprint) ?? [];
    const first = alike.find(({ at }) => Math.abs(at.getTime() - print.at.getTime()) <= WINDOW_SECS * 1000);
    if (first) firsts.set(print.id, first.id);
    else originals.set(print.fingerprint, [...alike, print]);
  }
  return firsts;
}

export const fingerprintKey = (fingerprint: string): string => `fingerprint:${fingerprint}`;

const SET_IF_ABSENT = `
  local holders = {}
  for index, key in ipairs(KEYS) do
    local first = redis.call('SET', key, ARGV[index], 'NX', 'EX', ${WINDOW_SECS})
    holders[index] = not first and redis.call('GET', key)
  end
  return holders`;

/** For each message, the id that held its fingerprint already. */
async function hintedFirsts(redis: Redis, prints: Print[]): Promise<(string | null)[]> {
  const keys = prints.map(({ fingerprint }) => fingerprintKey(fingerprint));
  const holders = await hint(redis.eval(SET_IF_ABSENT, keys.length, ...keys, ...prints.map(({ id }) => id)));
  return (holders ?? []) as (string | null)[];
}

/** Maps each duplicate to its first. Redis's hint is tried first, but is believed only if that message's row agrees. */
export async function findSuspectedDuplicates(
  tx: Tx,
  redis: Redis,
  tenantId: string,
  prints: Print[],
): Promise<Map<string, string>> {
  // The tenant is compared as an expression, so that the planner never prefers its index to the fingerprint's.
  const isFirst = `fingerprint = decode(print, 'hex') AND twin_of IS NULL AND tenant_id || '' = $1
    AND received_at BETWEEN at - interval '${WINDOW_SECS} seconds' AND at + interval '${WINDOW_SECS} seconds'`;
  const known = await rows<{ id: string; first: string }>(
    tx,
    `SELECT given.id, found.id AS first
     FROM unnest($2::text[], $3::text[], $4::timestamptz[], $5::text[]) AS given (id, print, at, hinted), LATERAL (
       SELECT id FROM messages WHERE hinted IS NOT NULL AND id = hinted AND ${isFirst}
       UNION ALL
       SELECT id FROM messages WHERE ${isFirst}
       LIMIT 1
     ) found`,
    [
      tenantId,
      prints.map(({ id }) => id),
      prints.map(({ fingerprint }) => fingerprint),
      prints.map(({ at }) => at.toISOString()),
      await hintedFirsts(redis, prints),
    ],
  );
  return pairDuplicates(prints, new Map(known.map(({ id, first }) => [id, first])));
}
