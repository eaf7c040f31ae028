import type { Parts } from './parts';

export type Media = object;

export function addMedia(_parts: Parts): Media {
  return {};
}
