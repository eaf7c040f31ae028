import type { Reader } from './records';

export type Media = object;

export function mediaOf(_reader: Reader): Media {
  return {};
}
