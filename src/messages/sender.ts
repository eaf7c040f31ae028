import type { Context } from '../context';
import type { Stoppable } from '../platform/loop';

export function startTextSender(_context: Context): Stoppable {
  return { stop: async () => undefined };
}
