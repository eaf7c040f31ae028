import type { Pool, PoolClient } from 'pg';
import { oneRow } from './db';
import { type LoopOptions, startLoop, type Stoppable } from './loop';

/** A loop that one process at a time runs. The lock goes with its connection, so another takes over as soon as it dies. */
export function startLeaderLoop(pool: Pool, options: LoopOptions, work: () => Promise<unknown>): Stoppable {
  let holder: PoolClient | undefined;

  function resign(): void {
    holder?.release(true);
    holder = undefined;
  }

  async function tryToLead(): Promise<boolean> {
    const client = await pool.connect();
    try {
      const { won } = await oneRow<{ won: boolean }>(
        client,
        'SELECT pg_try_advisory_lock(hashtextextended($1, 0)) AS won',
        [options.name],
      );
      if (won) holder = client.once('error', () => holder === client && resign());
      return won;
    } finally {
      if (holder !== client) client.release();
    }
  }

  const loop = startLoop(options, async () => (holder || (await tryToLead())) && work());
  return { stop: () => loop.stop().then(resign) };
}
