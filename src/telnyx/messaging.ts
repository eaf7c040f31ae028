import type { Reader } from './records';

export type Messaging = object;

export function messagingOf(_reader: Reader): Messaging {
  return {};
}
