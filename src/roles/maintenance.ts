import type { Pool } from 'pg';
import { hasLocalDatabase, locateDumpTools, runningPostgresUrl } from '../local/postgres';
import { startLocalServices } from '../local/services';
import { startTogether } from '../platform/cleanup';
import { Refusal } from '../platform/errors';
import { createLog } from '../platform/log';
import { type Environment, readSettings, type Settings } from '../platform/settings';
import { askToCatchUp, type CatchUp } from '../maintenance/catch-up';
import { loadDump, saveDump, serverMajor, type Target } from '../maintenance/dumps';
import { detachCopy, type Restored } from '../maintenance/restore';
import { connectDatabase } from './database';

// Backup and restore work on the database itself, since they are needed when nothing else runs.

type Say = (message: string) => void;

interface Opened {
  db: Pool;
  url: string;
  settings: Settings;
}

/** Uses DATABASE_URL, or else the home's own Postgres, which is started for the while if it is not running. */
async function withDatabase<Result>(
  env: Environment,
  { say, create = false }: { say: Say; create?: boolean },
  work: (opened: Opened) => Promise<Result>,
): Promise<Result> {
  const settings = readSettings(env);
  const home = settings.RINGTRUE_HOME;
  const opened = await startTogether(async (keep) => {
    let url = settings.DATABASE_URL ?? runningPostgresUrl(home);
    if (!url && !create && !hasLocalDatabase(home))
      throw new Refusal(`There is no database in ${home}. Set RINGTRUE_HOME or DATABASE_URL.`, 'not_found');
    url ??= String(
      keep(await startLocalServices(home, { REDIS_URL: '', TEMPORAL_ADDRESS: '' }, say)).env.DATABASE_URL,
    );
    const db = await connectDatabase(
      { ...settings, DATABASE_URL: url },
      createLog(settings.RINGTRUE_LOG_LEVEL),
    );
    keep({ stop: () => db.end() });
    return { db, url, settings };
  });
  return work(opened).finally(opened.stop);
}

async function targetOf({ db, url }: Opened, say: Say): Promise<Target> {
  return { db, url, tools: await locateDumpTools(await serverMajor(db), say) };
}

export function backUp(env: Environment, file: string, say: Say): Promise<void> {
  return withDatabase(env, { say }, async (opened) => saveDump(await targetOf(opened, say), file));
}

/** Without a file, the database has been loaded by other means. */
export function restore(env: Environment, file: string | undefined, say: Say): Promise<Restored> {
  return withDatabase(env, { say, create: file !== undefined }, async (opened) => {
    if (file) await loadDump(await targetOf(opened, say), file);
    return detachCopy(opened.db, opened.settings);
  });
}

export function catchUp(env: Environment, force: boolean, say: Say): Promise<CatchUp> {
  const onAsked = (): void =>
    say("Waiting for a worker to read Telnyx's delivery log. It goes on if you stop waiting.");
  return withDatabase(env, { say }, ({ db }) => askToCatchUp(db, force, onAsked));
}
