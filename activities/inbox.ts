import type { Context } from '../src/context';

export function inboxActivities(_context: Context): object {
  return {};
}
