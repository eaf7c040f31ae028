import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { pause } from '../../src/platform/loop';
import type { Dialer } from './lab';

// The load shares its cores with what it measures, so requests are signed beforehand and written to bare sockets.

type Target = Pick<Dialer, 'webhookUrl' | 'carrier'>;

const CONNECTIONS = 64;
const REPLY_TIMEOUT_MS = 60_000;

export function signedRequest({ webhookUrl, carrier }: Target, type: string, payload: object): Buffer {
  const { host, pathname } = new URL(webhookUrl);
  const data = { record_type: 'event', id: randomUUID(), event_type: type, occurred_at: new Date(), payload };
  const body = JSON.stringify({ data, meta: { attempt: 1, delivered_to: webhookUrl } }, null, 2);
  const headers = { host, 'content-length': Buffer.byteLength(body), ...carrier.signer.headersFor(body) };
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  return Buffer.from(`POST ${pathname} HTTP/1.1\r\n${lines.join('')}\r\n${body}`);
}

/** Both designs acknowledge with an empty 200. Anything else fails the benchmark. */
function exchange(socket: Socket, request: Buffer): Promise<void> {
  return new Promise((resolve, reject) => {
    let reply = '';
    const closed = (): void => reject(socket.errored ?? new Error('A webhook got no reply.'));
    const read = (chunk: string): void => {
      if (!(reply += chunk).includes('\r\n\r\n')) return;
      socket.off('data', read).off('close', closed);
      if (reply.startsWith('HTTP/1.1 200')) resolve();
      else reject(new Error(`A webhook was refused: ${reply}`));
    };
    socket.on('data', read).on('close', closed).write(request);
  });
}

/** Sends every request, each on the first connection that is free once `whenDue` lets it go. */
async function send(
  { webhookUrl }: Target,
  requests: Buffer[],
  whenDue: (index: number) => Promise<boolean> | boolean,
  onReply?: (index: number) => void,
): Promise<void> {
  const sockets = Array.from({ length: CONNECTIONS }, () => {
    const socket = connect({ host: '127.0.0.1', port: Number(new URL(webhookUrl).port), noDelay: true });
    return socket
      .setEncoding('latin1')
      .setTimeout(REPLY_TIMEOUT_MS, () => socket.destroy())
      .on('error', () => undefined);
  });
  const queue = requests.entries();
  async function drain(socket: Socket): Promise<void> {
    for (const [index, request] of queue) {
      if (!(await whenDue(index))) return;
      await exchange(socket, request);
      onReply?.(index);
    }
  }
  try {
    await Promise.all(sockets.map((socket) => once(socket, 'connect')));
    await Promise.all(sockets.map(drain));
  } finally {
    for (const socket of sockets) socket.destroy();
  }
}

/** Sends as fast as they are acknowledged, and gives the rate per second. */
export async function sendFlatOut(target: Target, requests: Buffer[]): Promise<number> {
  const startedAt = performance.now();
  await send(target, requests, () => true);
  return (requests.length * 1000) / (performance.now() - startedAt);
}

export interface Timed {
  /** In milliseconds since the epoch. */
  dueAt: number;
  ms: number;
}

/** Sends at a fixed rate. Each is timed from when it was due, so a stall counts against all that it holds up. */
export async function sendSteadily(
  target: Target,
  requests: Buffer[],
  perSecond: number,
  stop?: AbortSignal,
): Promise<Timed[]> {
  const now = (): number => performance.timeOrigin + performance.now();
  const startAt = now() + 200;
  const dueAt = (index: number): number => startAt + (index * 1000) / perSecond;
  const timed: Timed[] = [];
  async function whenDue(index: number): Promise<boolean> {
    while (now() < dueAt(index) && !stop?.aborted) await pause(Math.min(100, dueAt(index) - now()));
    return now() >= dueAt(index);
  }
  await send(
    target,
    requests,
    whenDue,
    (index) => (timed[index] = { dueAt: dueAt(index), ms: now() - dueAt(index) }),
  );
  return timed;
}
