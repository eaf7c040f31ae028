import { NotFoundError } from 'telnyx';
import type { Reply } from './commands';
import { readFailure } from './failures';
import type { Reader } from './records';

export const MAX_MEDIA_MB = 20;

const CONTENT_TYPES = { wav: 'audio/wav', mp3: 'audio/mpeg' };
export type AudioFormat = keyof typeof CONTENT_TYPES;

/** Telnyx's store of audio files. Both methods are safe to run twice. */
export interface Media {
  /** Uploads the file, unless Telnyx has one of that name. */
  keep(name: string, format: AudioFormat, bytes: Buffer): Promise<Reply>;
  remove(name: string): Promise<Reply>;
}

// The longest that Telnyx allows. Its default of two days would end a campaign that waits over a weekend, and a
// lease that has to be renewed would lapse while the workers are down.
const TTL_SECS = 630_720_000;
const UPLOAD_MS = 120_000;

const accepted = (): Reply => ({ result: 'accepted' });

export function mediaOf({ sdk, deadline }: Reader): Media {
  // The SDK's own upload is typed only for a URL to fetch.
  function upload(name: string, format: AudioFormat, bytes: Buffer): Promise<Reply> {
    const body = new FormData();
    body.set('media_name', name);
    body.set('ttl_secs', String(TTL_SECS));
    body.set('media', new Blob([new Uint8Array(bytes)], { type: CONTENT_TYPES[format] }), name);
    return sdk.post('/media', { body, signal: AbortSignal.timeout(UPLOAD_MS) }).then(accepted, readFailure);
  }

  return {
    keep: (name, format, bytes) =>
      sdk.media
        .retrieve(name, { signal: deadline() })
        .then(accepted, (error) =>
          error instanceof NotFoundError ? upload(name, format, bytes) : readFailure(error),
        ),
    remove: (name) =>
      sdk.media
        .delete(name, { signal: deadline() })
        .then(accepted, (error) => (error instanceof NotFoundError ? accepted() : readFailure(error))),
  };
}
