import { text } from 'node:stream/consumers';
import { listen } from '../../src/platform/http';

/** A tenant's server on loopback. `reply` gives a status, or answers by itself, or not at all. */
export async function startReceiver() {
  const server = await listen(
    async (request, response) => {
      const body = await text(request);
      receiver.requests.push({ headers: request.headers, body, at: Date.now() });
      const status = receiver.reply(response);
      if (typeof status === 'number') response.writeHead(status).end();
    },
    { host: '127.0.0.1', port: 0, setting: 'the test' },
  );
  const receiver = {
    ...server,
    requests: [] as { headers; body: string; at: number }[],
    reply: (_response): unknown => 204,
    events: (type?) =>
      receiver.requests.map(({ body }) => JSON.parse(body)).filter((event) => !type || event.type === type),
  };
  return receiver;
}
