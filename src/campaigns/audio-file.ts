import { Readable } from 'node:stream';
import { MAX_AUDIO_SECS } from '../conversation/script';
import { Refusal } from '../platform/errors';
import { giveWay } from '../platform/give-way';
import type { AudioFormat } from '../telnyx/media';

const PIECE_BYTES = 4096;

/** The format and length of an audio file that a call can play. */
export async function examineAudio(bytes: Buffer): Promise<{ format: AudioFormat; secs: number }> {
  const { parseStream } = await import('music-metadata');
  const stream = Readable.from(inPieces(bytes), { objectMode: false, highWaterMark: PIECE_BYTES });
  const found = await parseStream(stream, { size: bytes.length }, { duration: true, skipCovers: true })
    .catch(() => undefined)
    .finally(() => stream.destroy());
  const { container, codec, duration } = found?.format ?? {};
  const format = container === 'WAVE' ? 'wav' : codec?.endsWith('Layer 3') ? 'mp3' : undefined;
  if (!format)
    throw new Refusal('This is not a WAV or MP3 file, and Telnyx plays no other kind. Convert it.');
  if (!duration) throw new Refusal('The audio file holds no sound.');
  const secs = Math.ceil(duration);
  if (secs > MAX_AUDIO_SECS)
    throw new Refusal(`The audio lasts ${secs} seconds, and a call has room for ${MAX_AUDIO_SECS}.`);
  return { format, secs };
}

/** Given a whole buffer, the parser would keep the event loop until it had walked every frame. */
async function* inPieces(bytes: Buffer): AsyncGenerator<Buffer> {
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    yield bytes.subarray(at, at + PIECE_BYTES);
    await giveWay();
  }
}
