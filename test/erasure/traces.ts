import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { locateDumpTools } from '../../src/local/postgres';
import { serverMajor } from '../../src/maintenance/dumps';

const READS = {
  string: ['get'],
  set: ['smembers'],
  hash: ['hgetall'],
  list: ['lrange', 0, -1],
  zset: ['zrange', 0, -1],
};

/** The tables of a whole dump, and the keys of Redis, in which the pattern finds something. */
export async function tracesOf(rig, pattern: RegExp) {
  const tools = await locateDumpTools(await serverMajor(rig.context.db), console.error);
  const dump = execFileSync(join(tools, 'pg_dump'), [rig.env.DATABASE_URL], {
    // Otherwise the bodies of events would be in hexadecimal.
    env: { PGOPTIONS: '-c bytea_output=escape' },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const found = dump
    .split(/^COPY public\./m)
    .flatMap((table) => (pattern.test(table) ? /^\w*/.exec(table)[0] : []));

  const redis = new Redis(rig.env.REDIS_URL);
  for (const key of await redis.keys(`*${rig.context.installation}*`)) {
    const [command, ...range] = READS[await redis.type(key)] ?? READS.string;
    if (pattern.test(`${key} ${JSON.stringify(await redis.call(command, key, ...range))}`))
      found.push(`redis ${key}`);
  }
  await redis.quit();
  return found.sort();
}

/** Finds these numbers by their last ten digits, however they are spaced, and these words. */
export const anyOf = (numbers: string[], ...words: string[]) =>
  new RegExp(
    [...numbers.map((number) => [...number.slice(-10)].join('(?:\\W|%2.){0,2}')), ...words].join('|'),
    'i',
  );
