import type { Context } from '../context';
import { isWorkerConnected } from '../platform/sessions';
import { countWorkers } from '../platform/workers';

export type Workers = 'polling' | 'none' | 'unreachable';

/** Temporal goes on listing a worker for over a minute after it has gone. Postgres knows at once. */
export async function findWorkers({ db, temporal, installation }: Context): Promise<Workers> {
  const polling = await countWorkers(temporal, installation).catch(() => undefined);
  if (polling === undefined) return 'unreachable';
  return polling > 0 && (await isWorkerConnected(db)) ? 'polling' : 'none';
}
