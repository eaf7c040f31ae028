import type { Parts } from './parts';

export type Account = object;

export function addAccount(_parts: Parts): Account {
  return {};
}
