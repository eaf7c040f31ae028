import { createReadStream } from 'node:fs';
import { pipeline, type Readable, Transform } from 'node:stream';
import { Presets, SingleBar } from 'cli-progress';
import { requireFile } from './files';

/** A smaller file is read before a bar could be seen. */
const LEAST_BYTES = 512 * 1024;

/** Hands a file to `read`, and shows how much of it has been taken: a bar on a terminal, plain lines elsewhere. */
export async function readWithProgress<Result>(
  path: string,
  read: (file: Readable) => Promise<Result>,
  { quiet = false } = {},
): Promise<Result> {
  const { size } = requireFile(path);
  const format = `Reading the contacts ${process.stderr.isTTY ? '{bar} ' : ''}{percentage}%`;
  const bar =
    size >= LEAST_BYTES && !quiet
      ? new SingleBar(
          { format, barsize: 24, noTTYOutput: true, notTTYSchedule: 5000, gracefulExit: false },
          Presets.shades_classic,
        )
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
