import type { Context } from '../context';
import type { Stoppable } from '../platform/loop';

export function startNotifier(_context: Context): Stoppable {
  return { stop: async () => undefined };
}
