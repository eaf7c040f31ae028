import { Readable } from 'node:stream';
import type { ReadableStream as WebStream } from 'node:stream/web';
import { NotFoundError } from 'telnyx';
import type { Reply } from './commands';
import { readFailure } from './failures';
import { read, type Reader, type Reading } from './records';

export interface CarrierRecording {
  id: string;
  startedAt: number;
  secs: number | null;
  /** Good for ten minutes. */
  link: string;
}

/** The recordings that Telnyx holds. */
export interface Recordings {
  ofLeg(legId: string): Promise<Reading<{ recordings: CarrierRecording[] }>>;
  download(recording: CarrierRecording): Promise<{ audio: Buffer } | { error: string }>;
  remove(id: string): Promise<Reply>;
}

/** Five minutes at the highest rate that MP3 has. */
export const MAX_RECORDING_BYTES = 12_000_000;
const DOWNLOAD_MS = 30_000;
const PAGE_SIZE = 250;

export function recordingsOf({ sdk, deadline }: Reader): Recordings {
  async function download({ link }: CarrierRecording): ReturnType<Recordings['download']> {
    const url = URL.canParse(link) ? new URL(link) : undefined;
    if (url?.protocol !== 'https:' && url?.origin !== new URL(sdk.baseURL).origin)
      return { error: 'its link is not https' };
    try {
      // The link is signed, and is refused if the API key goes with it.
      const response = await fetch(link, { redirect: 'error', signal: AbortSignal.timeout(DOWNLOAD_MS) });
      const chunks: Uint8Array[] = [];
      let bytes = 0;
      for await (const chunk of response.body ? Readable.fromWeb(response.body as WebStream) : []) {
        if ((bytes += chunk.length) > MAX_RECORDING_BYTES)
          return { error: `it is over ${MAX_RECORDING_BYTES / 1e6} MB` };
        chunks.push(chunk);
      }
      return response.ok ? { audio: Buffer.concat(chunks) } : { error: `HTTP ${response.status}` };
    } catch {
      // The error's own words may hold the link.
      return { error: 'no whole reply came' };
    }
  }

  return {
    ofLeg: (legId) =>
      read(
        sdk.recordings.list(
          { filter: { call_leg_id: legId }, 'page[size]': PAGE_SIZE },
          { signal: deadline() },
        ),
        ({ data }) => ({
          // A filter that Telnyx ignored must not give one person's recording to another's call.
          recordings: data.flatMap(
            ({
              id,
              call_leg_id: leg,
              recording_started_at: start,
              duration_millis: ms,
              download_urls: links,
            }) =>
              id && leg === legId && start && links?.mp3
                ? {
                    id,
                    startedAt: Date.parse(start),
                    secs: ms === undefined ? null : ms / 1000,
                    link: links.mp3,
                  }
                : [],
          ),
        }),
      ),
    download,
    remove: (id) =>
      sdk.recordings.delete(id, { signal: deadline() }).then(
        (): Reply => ({ result: 'accepted' }),
        (error): Reply => (error instanceof NotFoundError ? { result: 'accepted' } : readFailure(error)),
      ),
  };
}
