import { type Db, firstRow, oneRow, rows } from './db';
import { isOutage, Refusal } from './errors';

// A snapshot, a point-in-time recovery and a failover all bring a new run of the Postgres server, as a restart does.
// The installation's row says which run was last seen, and whether its data is still being checked.

/** Data that must be checked against the carrier. */
export interface Doubt {
  /** Everything before this is known to be here. */
  since: Date;
  /** The server was recovered from its log, or is a replica that was promoted. */
  newTimeline: boolean;
  /** Long enough has passed for the carrier's log to show everything. */
  ripe: boolean;
}

export async function isNewRun(db: Db): Promise<boolean> {
  const sql =
    'SELECT postgres_started_at IS DISTINCT FROM pg_postmaster_start_time() AS "isNew" FROM installation';
  return (await oneRow<{ isNew: boolean }>(db, sql)).isNew;
}

/** Null on a managed server that does not tell. */
async function timelineOf(db: Db): Promise<string | null> {
  // A replica does not tell either, but it will once it has been promoted.
  if ((await oneRow<{ replica: boolean }>(db, 'SELECT pg_is_in_recovery() AS replica')).replica)
    throw new Refusal('Postgres is still recovering, or is a replica.', 'unavailable');
  try {
    return (await oneRow<{ id: string }>(db, 'SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8) AS id'))
      .id;
  } catch (error) {
    if (isOutage(error)) throw error;
    return null;
  }
}

/** Puts the data in doubt, unless this is the first run to be seen. An earlier doubt that is still open is kept. */
export async function openDoubt(db: Db, since: Date): Promise<void> {
  await rows(
    db,
    `UPDATE installation SET timeline = $2,
       doubted_since = CASE WHEN postgres_started_at IS NOT NULL THEN least(doubted_since, $1) END,
       doubted_at = now(), new_timeline = new_timeline OR coalesce(timeline <> $2, false)
     WHERE postgres_started_at IS DISTINCT FROM pg_postmaster_start_time()`,
    [since, await timelineOf(db)],
  );
}

export function readDoubt(db: Db, ripeAfterMs: number): Promise<Doubt | undefined> {
  return firstRow(
    db,
    `SELECT doubted_since AS since, new_timeline AS "newTimeline", doubted_at < $1 AS ripe
     FROM installation WHERE doubted_since IS NOT NULL`,
    [new Date(Date.now() - ripeAfterMs)],
  );
}

export async function closeDoubt(db: Db): Promise<void> {
  await rows(db, 'UPDATE installation SET doubted_since = NULL, new_timeline = false');
}

export async function recordRun(db: Db): Promise<void> {
  await rows(db, 'UPDATE installation SET postgres_started_at = pg_postmaster_start_time()');
}
