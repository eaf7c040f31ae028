import { Resolver } from 'node:dns/promises';
import http from 'node:http';
import https from 'node:https';
import { finished } from 'node:stream/promises';
import { errorMessage } from '../platform/errors';
import { checkPublicHost, publicLookup } from './addresses';

export interface SignedRequest {
  headers: Record<string, string>;
  body: string;
}

/** What came of one request. It was delivered if there is no error. */
export interface Answer {
  status?: number;
  error?: string;
  retryAfterMs?: number;
}

export interface Poster {
  post(url: string, signed: SignedRequest): Promise<Answer>;
  /** Also ends the requests that are out. */
  close(): void;
}

export interface PosterOptions {
  allowPrivate: boolean;
  timeoutMs: number;
  resolver?: Resolver;
}

// Shorter than servers keep an idle connection, so that we do not send into one that has just been closed.
const IDLE_MS = 2000;
const MAX_BODY_BYTES = 64 * 1024;

/** Posts to addresses that tenants have chosen. It follows no redirect, so none can lead to a private address. */
export function openPoster({
  allowPrivate,
  timeoutMs,
  resolver = new Resolver({ timeout: 2000, tries: 2 }),
}: PosterOptions): Poster {
  const lookup = allowPrivate ? undefined : publicLookup(resolver);
  const options = { keepAlive: true, timeout: IDLE_MS, autoSelectFamily: true, lookup };
  const [plain, secure] = [new http.Agent(options), new https.Agent(options)];

  async function exchange(url: URL, { headers, body }: SignedRequest, signal: AbortSignal): Promise<Answer> {
    if (!allowPrivate) checkPublicHost(url);
    const [client, agent] = url.protocol === 'https:' ? [https, secure] : [http, plain];
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      client.request(url, { method: 'POST', headers, agent, signal }, resolve).on('error', reject).end(body);
    });
    // The status is the answer. A short body is read, only so that the connection can be used again.
    let bytes = 0;
    response.on('data', (chunk: Buffer) => (bytes += chunk.length) > MAX_BODY_BYTES && response.destroy());
    await finished(response).catch(() => undefined);
    return answerOf(response);
  }

  return {
    post(url, signed) {
      const deadline = AbortSignal.timeout(timeoutMs);
      return exchange(new URL(url), signed, deadline).catch((error: unknown) => ({
        error: deadline.aborted ? `no answer within ${timeoutMs / 1000} s` : errorMessage(error),
      }));
    },
    close() {
      resolver.cancel();
      plain.destroy();
      secure.destroy();
    },
  };
}

function answerOf({ statusCode: status = 0, headers }: http.IncomingMessage): Answer {
  if (status >= 200 && status < 300) return { status };
  const advice = status >= 300 && status < 400 ? '; redirects are not followed, so give the final URL' : '';
  const retryAfter = headers['retry-after'] ?? '';
  const retryAfterMs = /^\d+$/.test(retryAfter)
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter) - Date.now();
  return { status, error: `answered ${status}${advice}`, retryAfterMs: retryAfterMs || 0 };
}
