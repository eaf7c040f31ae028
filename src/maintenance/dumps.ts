import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, open, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Pool } from 'pg';
import { oneRow } from '../platform/db';
import { errorMessage, Refusal } from '../platform/errors';

/** A database, with the folder of the Postgres client programs that fit its server. */
export interface Target {
  db: Pool;
  url: string;
  tools: string;
}

export async function serverMajor(db: Pool): Promise<number> {
  const sql = `SELECT current_setting('server_version_num')::integer / 10000 AS major`;
  return (await oneRow<{ major: number }>(db, sql)).major;
}

async function holdsRingtrue(db: Pool): Promise<boolean> {
  return (await oneRow<{ held: boolean }>(db, `SELECT to_regclass('installation') IS NOT NULL AS held`)).held;
}

export async function requireRingtrue(db: Pool): Promise<void> {
  if (!(await holdsRingtrue(db)))
    throw new Refusal(
      'This database holds no Ringtrue data. Check DATABASE_URL and RINGTRUE_HOME.',
      'not_found',
    );
}

async function run({ url, tools }: Target, program: string, args: string[]): Promise<string> {
  // The password goes by the environment, which keeps it out of the process list.
  const address = new URL(url);
  const env = {
    ...process.env,
    ...(address.password && { PGPASSWORD: decodeURIComponent(address.password) }),
  };
  address.password = '';
  const common = ['--no-password', '--no-owner', '--no-privileges', `--dbname=${address.href}`];
  try {
    return (await promisify(execFile)(join(tools, program), [...common, ...args], { env })).stdout;
  } catch (error) {
    throw new Refusal((error as { stderr?: string }).stderr?.trim() || errorMessage(error), 'unavailable');
  }
}

/** Writes one snapshot, readable by this user alone. The file appears only when it is whole. */
export async function saveDump(target: Target, file: string): Promise<void> {
  await requireRingtrue(target.db);
  if (existsSync(file)) throw new Refusal(`${file} exists already. Choose another name.`, 'conflict');
  const folder = await mkdtemp(`${file}.partial-`).catch((error: unknown) => {
    throw new Refusal(`Cannot write ${file}: ${errorMessage(error)}.`);
  });
  try {
    const partial = join(folder, 'dump');
    await (await open(partial, 'w', 0o600)).close();
    await run(target, 'pg_dump', ['--format=custom', `--file=${partial}`]);
    await rename(partial, file);
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Loads all of a dump or none of it, and never over other data. */
export async function loadDump(target: Target, file: string): Promise<void> {
  if (await holdsRingtrue(target.db)) {
    throw new Refusal(
      'This database holds Ringtrue data already, and a restore overwrites nothing. Set DATABASE_URL to an empty database, or RINGTRUE_HOME to a new folder.',
      'conflict',
    );
  }
  if (!/ TABLE \S+ installation\b/.test(await run(target, 'pg_restore', ['--list', file])))
    throw new Refusal(`${file} is not a backup of Ringtrue.`);
  await run(target, 'pg_restore', ['--single-transaction', file]);
}
