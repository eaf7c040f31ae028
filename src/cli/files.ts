import { type Stats, statSync } from 'node:fs';
import { Refusal } from '../platform/errors';

/** Refuses a path that the user named, unless it is there to be read. */
export function requireFile(path: string): Stats {
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file) throw new Refusal(`There is no file ${path}.`);
  if (file.isDirectory()) throw new Refusal(`${path} is a folder, not a file.`);
  return file;
}
