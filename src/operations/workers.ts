import type { Context } from '../context';
import { countWorkers } from '../platform/workers';

export type Workers = 'polling' | 'none' | 'unreachable';

export function findWorkers({ temporal, installation }: Context): Promise<Workers> {
  return countWorkers(temporal, installation).then(
    (count) => (count > 0 ? 'polling' : 'none'),
    () => 'unreachable',
  );
}
