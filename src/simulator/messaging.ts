import type { Parts } from './parts';

export type Messaging = object;

export function addMessaging(_parts: Parts): Messaging {
  return {};
}
