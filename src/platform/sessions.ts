import type { Pool } from 'pg';
import { randomId } from './ids';
import { pause } from './loop';

// Each connection tells Postgres whose it is, as in "ringtrue worker 4211-3f9a1c07". Operators see that in pg_stat_activity.

export type Role = 'relay' | 'api' | 'worker';
/** What a pool of connections is for. Commands such as `backup` and `migrate` are maintenance. */
export type Purpose = Role | 'maintenance';

/** Processes on different machines may have the same pid. */
const PROCESS_ID = `${process.pid}-${randomId().slice(0, 8)}`;

export const sessionName = (purpose: Purpose): string => `ringtrue ${purpose} ${PROCESS_ID}`;

/** The session of a program that has just ended takes a moment to go. */
const LEAVING_MS = 2000;

async function anySession(db: Pool, condition: string): Promise<boolean> {
  const { rowCount } = await db.query(
    `SELECT FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user
       AND backend_type = 'client backend' AND pid <> pg_backend_pid() AND ${condition}`,
  );
  return Boolean(rowCount);
}

/** Whether anything but a maintenance command is connected. */
export const isInUse = (db: Pool): Promise<boolean> =>
  anySession(db, `application_name NOT LIKE 'ringtrue maintenance %'`);

/** A worker asks Postgres for work every second, so one that runs has a connection, under whichever user. */
export async function isWorkerConnected(db: Pool): Promise<boolean> {
  const { rowCount } = await db.query(
    `SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'ringtrue worker %'`,
  );
  return Boolean(rowCount);
}

/** Ringtrue 0.1.0 gave its connections no name, unless DATABASE_URL did. */
export const isUsedByFirstRelease = (db: Pool): Promise<boolean> =>
  anySession(
    db,
    `application_name IN ('', 'ringtrue upkeep', (SELECT reset_val FROM pg_settings WHERE name = 'application_name'))
     AND application_name NOT LIKE 'ringtrue % %'`,
  );

/** Whether `isConnected` still holds after those that are leaving have had time to go. */
export async function staysConnected(isConnected: () => Promise<boolean>): Promise<boolean> {
  for (const deadline = Date.now() + LEAVING_MS; await isConnected(); await pause(100))
    if (Date.now() > deadline) return true;
  return false;
}
