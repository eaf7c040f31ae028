import pidusage from 'pidusage';
import { sum } from '../figures';
import type { Lab } from './lab';

/** Gives a function for the milliseconds of CPU that each part, and Postgres, has had since now for each of `count` things. */
export async function startCpuClock(
  { db }: Lab,
  given: Record<string, number[]>,
): Promise<(count: number) => Promise<Record<string, number>>> {
  async function read() {
    // Its processes come and go with the connections. Those that go have been idle.
    const { rows } = await db.query<{ pid: number }>('SELECT pid FROM pg_stat_activity');
    const parts = { ...given, Postgres: rows.map(({ pid }) => pid) };
    const used = await pidusage(Object.values(parts).flat());
    pidusage.clear();
    return { parts, msOf: (pid: number) => used[pid]?.ctime ?? 0 };
  }
  const before = await read();
  return async (count) => {
    const { parts, msOf } = await read();
    const spent = (pids: number[]): number =>
      sum(pids.map((pid) => Math.max(0, msOf(pid) - before.msOf(pid))));
    return Object.fromEntries(Object.entries(parts).map(([part, pids]) => [part, spent(pids) / count]));
  };
}
