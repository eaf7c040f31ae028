import { accessSync, constants, existsSync, type Stats, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorMessage, Refusal } from '../platform/errors';

/** Refuses a path that the user named, unless it is there to be read. */
export function requireFile(path: string): Stats {
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file) throw new Refusal(`There is no file ${path}.`);
  if (file.isDirectory()) throw new Refusal(`${path} is a folder, not a file.`);
  return file;
}

/** Refuses a path that cannot be written, before the work whose result goes there. */
export function requireWritable(path: string): void {
  try {
    if (existsSync(path)) requireFile(path);
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw new Refusal(`Cannot write ${path}: ${errorMessage(error)}`);
  }
}
