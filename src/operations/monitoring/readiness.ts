import type { Context } from '../../context';
import { firstRow } from '../../platform/db';
import { hint } from '../../platform/redis';

export interface Readiness {
  /** The process has started, and reaches Postgres: the one service that nothing works without. */
  ready: boolean;
  postgres: boolean;
  redis: boolean;
  temporal: boolean;
  /** Null until a reconciliation has succeeded. */
  reconciliation_age_secs: number | null;
}

const TEMPORAL_MS = 1500;

export async function readiness({ db, redis, temporal, starting }: Context): Promise<Readiness> {
  const [stored, pong, system] = await Promise.all([
    hint(
      firstRow<{ age: number | null }>(
        db,
        'SELECT round(extract(epoch FROM now() - last_success_at)) AS age FROM reconciliation',
      ),
    ),
    hint(redis.ping()),
    hint(temporal.withDeadline(Date.now() + TEMPORAL_MS, () => temporal.workflowService.getSystemInfo({}))),
  ]);
  const postgres = stored !== undefined;
  return {
    ready: postgres && starting.signal.aborted,
    postgres,
    redis: pong !== undefined,
    temporal: system !== undefined,
    reconciliation_age_secs: stored?.age ?? null,
  };
}
