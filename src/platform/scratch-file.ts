import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A file with no name. It is gone once it is closed, or the process dies. */
export async function scratchFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `ringtrue-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  return file;
}
