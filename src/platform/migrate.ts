import { readdirSync } from 'node:fs';
import type { Pool } from 'pg';
import { errorCode, Refusal } from './errors';
import { packagePath } from './paths';
import { isUsedByFirstRelease, staysConnected } from './sessions';

const UNDEFINED_TABLE = '42P01';

/** The migrations that the database lacks. Refuses a database that a newer release has migrated. */
export async function pendingMigrations(pool: Pool): Promise<string[]> {
  const known = readdirSync(packagePath('migrations')).map((file) => file.replace(/\.sql$/, ''));
  const applied = await pool.query<{ name: string }>('SELECT name FROM migrations').then(
    (result) => result.rows.map((row) => row.name),
    (error: unknown): string[] => {
      if (errorCode(error) === UNDEFINED_TABLE) return [];
      throw error;
    },
  );
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown) {
    throw new Refusal(
      `This database was migrated by a newer Ringtrue (it has ${unknown}). Upgrade Ringtrue.`,
      'conflict',
    );
  }
  return known.filter((name) => !applied.includes(name));
}

/** Brings the schema up to date. A second process waits for the first and then finds nothing to do. */
export async function migrate(pool: Pool): Promise<string[]> {
  const pending = await pendingMigrations(pool);
  if (pending.length === 0) return [];
  const isNew = pending.includes('0001_installation');
  if (!isNew && (await staysConnected(() => isUsedByFirstRelease(pool)))) {
    throw new Refusal(
      'Ringtrue 0.1.0, or another program that gives Postgres no name, is connected to this database. 0.1.0 cannot run on the new schema. Stop every old relay, API and worker, and try again. Nothing was changed.',
      'conflict',
    );
  }
  const { runner } = await import('node-pg-migrate');
  const dbClient = await pool.connect();
  try {
    const applied = await runner({
      dbClient,
      dir: packagePath('migrations'),
      migrationsTable: 'migrations',
      direction: 'up',
      singleTransaction: true,
      advisoryLockMode: 'wait',
      log: () => undefined,
    });
    return applied.map(({ name }) => name);
  } finally {
    dbClient.release();
  }
}
