import type { Pool, PoolClient } from 'pg';
import { oneRow } from './db';
import { SILENCE_MS } from './liveness';
import { type LoopOptions, startLoop, type Stoppable } from './loop';

/** A loop that one process at a time runs. The lock goes with its connection, which Postgres ends if it falls silent. */
export function startLeaderLoop(pool: Pool, options: LoopOptions, work: () => Promise<unknown>): Stoppable {
  let holder: PoolClient | undefined;

  function resign(): void {
    holder?.release(true);
    holder = undefined;
  }

  async function tryToLead(): Promise<boolean> {
    const client = await pool.connect();
    try {
      // In one statement, so that the lock is never held without the timeout.
      const { won } = await oneRow<{ won: boolean }>(
        client,
        `SELECT CASE WHEN pg_try_advisory_lock(hashtextextended($1, 0))
           THEN set_config('idle_session_timeout', $2, false) IS NOT NULL ELSE false END AS won`,
        [options.name, SILENCE_MS],
      );
      if (won) holder = client.once('error', () => holder === client && resign());
      return won;
    } finally {
      if (holder !== client) client.release();
    }
  }

  /** One that has just woken from a freeze has not yet heard that its lock is gone. */
  async function leads(): Promise<boolean> {
    await holder?.query('').catch(resign);
    return holder !== undefined || tryToLead();
  }

  const loop = startLoop(options, async () => (await leads()) && work());
  return { stop: () => loop.stop().then(resign) };
}
