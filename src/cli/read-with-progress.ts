import { createReadStream } from 'node:fs';
import { pipeline, type Readable, Transform } from 'node:stream';
import { requireFile } from './files';
import { progressBar } from './long-work';

/** A smaller file is read before a bar could be seen. */
const LEAST_BYTES = 512 * 1024;

/** Hands a file to `read`, and shows how much of it has been taken: a bar on a terminal, plain lines elsewhere. */
export async function readWithProgress<Result>(
  path: string,
  read: (file: Readable) => Promise<Result>,
  { quiet = false } = {},
): Promise<Result> {
  const { size } = requireFile(path);
  const bar =
    size >= LEAST_BYTES && !quiet
      ? progressBar((shown) => `Reading the contacts ${shown}{percentage}%`)
      : undefined;
  const counted = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      bar?.increment(chunk.length);
      done(null, chunk);
    },
  });
  bar?.start(size, 0);
  try {
    return await read(pipeline(createReadStream(path), counted, () => undefined));
  } finally {
    bar?.stop();
    counted.destroy();
  }
}
