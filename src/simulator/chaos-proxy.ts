import express from 'express';
import { type Listening, listen } from '../platform/http';
import { chanceFrom } from './chance';
import { Clock } from './clock';
import { fateOf, type WebhookFaults } from './faults';

export interface ProxyOptions {
  /** The relay's address. Each request keeps its own path. */
  to: string;
  host: string;
  port: number;
  seed: number;
  faults: WebhookFaults;
}

const SIGNED_HEADERS = ['content-type', 'telnyx-timestamp', 'telnyx-signature-ed25519'];
const RELAY_TIMEOUT_MS = 5000;

/** Passes webhooks on byte for byte, so that their signatures hold, but drops, delays, repeats and reorders some. */
export async function startChaosProxy({ to, host, port, seed, faults }: ProxyOptions): Promise<Listening> {
  const clock = new Clock(1);
  let count = 0;
  const app = express().post(
    '/{*path}',
    express.raw({ type: () => true, limit: '1mb' }),
    async (request, response) => {
      const body = (request.body as Buffer | undefined) ?? Buffer.alloc(0);
      const target = new URL(to);
      target.pathname = request.path;
      const headers = Object.fromEntries(SIGNED_HEADERS.map((name) => [name, request.get(name) ?? '']));
      const pass = (): Promise<number> =>
        fetch(target, {
          method: 'POST',
          headers,
          body: new Uint8Array(body),
          signal: AbortSignal.timeout(RELAY_TIMEOUT_MS),
        }).then(
          async (reply) => (await reply.arrayBuffer(), reply.status),
          () => 502,
        );

      const type = /"event_type"\s*:\s*"([^"]*)"/.exec(body.toString())?.[1] ?? '';
      const [first, ...repeats] = fateOf(faults, type, chanceFrom(seed, count++)).sendAfterSecs;
      for (const secs of first ? [first, ...repeats] : repeats) clock.after(secs, () => void pass());
      // Telnyx does not retry a voice webhook after a 410, and logs it as failed.
      response.sendStatus(first === undefined ? 410 : first === 0 ? await pass() : 200);
    },
  );
  const server = await listen(app, { host, port, setting: '--port' });
  return { url: server.url, stop: () => (clock.stop(), server.stop()) };
}
