import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { Refusal } from '../platform/errors';
import { scratchFile } from '../platform/scratch-file';
import { MAX_FILE_BYTES, MB } from '../spreadsheets/limits';

/** A file that has arrived whole. */
export interface Upload {
  file: Readable;
  sha256: Buffer;
}

export interface FileLimit {
  bytes: number;
  /** What a larger file is told. */
  refusal: string;
}

export interface Reception {
  limit?: FileLimit | undefined;
  stallMs?: number;
  spooled(bytes: number): void;
}

const STALL_MS = 30_000;
const ANY_FILE: FileLimit = {
  bytes: MAX_FILE_BYTES,
  refusal: `The file is larger than ${MAX_FILE_BYTES / MB} MB. Split it into several files.`,
};

/** Puts a request's file on disk before anything is done with it, so that a slow sender holds nothing that others need. */
export async function withUpload<Result>(
  request: IncomingMessage,
  reception: Reception,
  use: (upload: Upload) => Promise<Result>,
): Promise<Result> {
  const disk = await scratchFile();
  try {
    const sha256 = await receive(request, disk, reception);
    return await use({ sha256, file: disk.createReadStream({ start: 0, autoClose: false }) });
  } finally {
    await disk.close();
  }
}

async function receive(
  request: IncomingMessage,
  disk: FileHandle,
  { limit = ANY_FILE, stallMs = STALL_MS, spooled }: Reception,
): Promise<Buffer> {
  if (Number(request.headers['content-length']) > limit.bytes) throw new Refusal(limit.refusal, 'too_large');
  const hash = createHash('sha256');
  // A request has to outlive a refusal, or the refusal could not be sent.
  const chunks = request.iterator({ destroyOnReturn: false }) as AsyncGenerator<Buffer, void>;
  try {
    for (let size = 0; ;) {
      const { value: chunk } = await unlessStalled(chunks.next(), stallMs);
      if (!chunk) return hash.digest();
      size += chunk.length;
      if (size > limit.bytes) throw new Refusal(limit.refusal, 'too_large');
      spooled(chunk.length);
      hash.update(chunk);
      await disk.appendFile(chunk);
    }
  } finally {
    // After a stall this ends only with the connection.
    chunks.return().catch(() => undefined);
  }
}

function unlessStalled<Value>(next: Promise<Value>, stallMs: number): Promise<Value> {
  return new Promise((resolve, reject) => {
    const stalled = `No more of the file came for ${stallMs / 1000} seconds, so the upload was dropped. Send it again.`;
    const timer = setTimeout(() => reject(new Refusal(stalled, 'too_slow')), stallMs);
    next.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
