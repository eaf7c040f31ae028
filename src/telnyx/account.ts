import type { Reader } from './records';

export type Account = object;

export function accountOf(_reader: Reader): Account {
  return {};
}
