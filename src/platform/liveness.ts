import { Client, type ClientConfig, type Pool, type PoolClient } from 'pg';
import type { Log } from './log';

// A frozen process, or one behind a half-open connection, would keep its locks for ever. So Postgres ends a session that
// is silent while it may hold any, and a live process pings those that it holds. Honest work may take as long as it needs.

/** How long Postgres waits for a silent session. */
export const SILENCE_MS = 5000;
const TICK_MS = 500;
/** A statement that has had no answer for this long is asked after, this often. */
const SLOW_TICKS = 2;
const CUT_OFF_TICKS = 6;

const SET_UP = `SELECT pg_backend_pid() AS pid, set_config('application_name', $1, false),
  set_config('idle_in_transaction_session_timeout', $2, false), set_config('tcp_user_timeout', $2, false)`;

/**
 * Ends a silent session that blocks another. If its process is frozen, it may have more queued for the same lock, which
 * would each take it in turn and be waited for. So those go too, unless the process is this one.
 */
const END_SILENT_BLOCKERS = `
  WITH ours AS (
    SELECT *, split_part(application_name, ' ', 3) AS process FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND application_name LIKE 'ringtrue % %'
  ), silent AS (
    SELECT pid, process FROM ours WHERE state = 'idle in transaction' AND state_change < now() - interval '3.5 seconds'
      AND pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM ours WHERE wait_event_type = 'Lock')
  )
  SELECT pg_terminate_backend(pid) FROM ours WHERE pid IN (SELECT pid FROM silent)
    OR (wait_event_type = 'Lock' AND process IN (SELECT process FROM silent EXCEPT SELECT process FROM ours WHERE pid = pg_backend_pid()))`;

/** Of the sessions whose answer we wait for, those that are gone, or that have long had nothing to do. */
const FIND_CUT_OFF = `
  SELECT pid FROM unnest($1::integer[]) AS pid LEFT JOIN pg_stat_activity USING (pid)
  WHERE application_name IS DISTINCT FROM current_setting('application_name')
    OR (state LIKE 'idle%' AND state_change < now() - interval '3 seconds')`;

interface Session {
  client: Client & { readyForQuery?: boolean };
  pid: number;
  /** For how long it has been waiting for an answer. */
  ticks: number;
}

const sessions = new WeakMap<object, Session>();

/** Runs once on each new connection. The name is set again here, since one in the URL would have won. */
export async function setUpSession(client: Client, name: string): Promise<void> {
  // A connection lost between two statements emits an error that the next statement reports again.
  client.on('error', () => undefined);
  const giveUp = setTimeout(() => cut(client), 2 * SILENCE_MS);
  const { rows } = await client.query(SET_UP, [name, SILENCE_MS]).finally(() => clearTimeout(giveUp));
  const session = { client, pid: rows[0].pid, ticks: 0 };
  sessions.set(client, session);
  client.on('drain', () => (session.ticks = 0));
}

/** Whatever waits on it fails as it would on any lost connection. */
const cut = (client: Client): void => void client.connection.stream.destroy();

/** Pings the connections that are taken from the pool, and asks after those that get no answer. */
export function keepAlive(pool: Pool, config: ClientConfig, log: Log): void {
  const taken = new Set<Session>();
  let asking: Promise<void> | undefined;
  pool.on('acquire', (client: PoolClient) => taken.add(sessions.get(client) as Session));
  pool.on('release', (_error, client) => taken.delete(sessions.get(client) as Session));

  async function askAfter(slow: Session[]): Promise<void> {
    // On a connection of its own, since all of the pool's may be the ones that wait.
    const asker = new Client(config).on('error', () => undefined);
    const giveUp = setTimeout(() => cut(asker), SILENCE_MS / 2);
    try {
      await asker.connect();
      await asker.query(`SELECT set_config('application_name', $1, false)`, [config.application_name]);
      const { rowCount: ended } = await asker.query(END_SILENT_BLOCKERS);
      if (ended) log.warn({ sessions: ended }, 'ended the transactions of a process that had gone silent');
      const cutOff = await asker.query(FIND_CUT_OFF, [slow.map(({ pid }) => pid)]);
      for (const { pid } of cutOff.rows) {
        const session = slow.find((one) => one.pid === pid && one.ticks >= CUT_OFF_TICKS);
        if (session) cut(session.client);
      }
    } finally {
      await asker.end().finally(() => clearTimeout(giveUp));
    }
  }

  const ticker = setInterval(() => {
    if (pool.ended) clearInterval(ticker);
    for (const session of taken) {
      // An empty statement takes no snapshot, and is allowed in a transaction that has failed.
      if (session.client.readyForQuery) session.client.query('').catch(() => undefined);
      else session.ticks++;
    }
    const slow = [...taken].filter(({ ticks }) => ticks >= SLOW_TICKS);
    if (!slow.some(({ ticks }) => ticks % SLOW_TICKS === 0)) return;
    asking ??= askAfter(slow)
      .catch((err: unknown) => log.debug({ err }, 'could not ask Postgres about a slow statement'))
      .finally(() => (asking = undefined));
  }, TICK_MS).unref();
}
