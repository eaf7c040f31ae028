import { once } from 'node:events';
import {
  createServer,
  IncomingMessage,
  type RequestListener,
  type ServerOptions,
  ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Express } from 'express';
import { errorCode, errorMessage, Refusal } from './errors';
import type { Stoppable } from './loop';

export interface Listening extends Stoppable {
  /** Where this machine reaches the server. */
  url: string;
}

export interface Address {
  host: string;
  port: number;
  /** The setting or option to name if the port cannot be had. */
  setting: string;
}

const CLOSE_GRACE_MS = 3000;

/** Express gives each request and response another prototype, which makes V8 slow at all that touches them. These have it from birth. */
function classesFor(app: Express): ServerOptions {
  class Request extends IncomingMessage {}
  class Response extends ServerResponse {}
  app.request = Object.setPrototypeOf(Request.prototype, app.request) as Express['request'];
  app.response = Object.setPrototypeOf(Response.prototype, app.response) as Express['response'];
  return { IncomingMessage: Request, ServerResponse: Response as typeof ServerResponse };
}

export async function listen(
  handler: Express | RequestListener,
  { host, port, setting }: Address,
): Promise<Listening> {
  const classes = 'request' in handler ? classesFor(handler) : {};
  // Longer than a client or proxy keeps an idle connection, so that it never sends into one we have just closed.
  const server = createServer({ ...classes, keepAliveTimeout: 95_000 }, handler).listen({
    host,
    port,
    backlog: 4096,
  });
  await once(server, 'listening').catch((error: unknown) => {
    const cause = errorCode(error) === 'EADDRINUSE' ? 'it is in use' : errorMessage(error);
    throw new Refusal(
      `Cannot listen on port ${port}: ${cause}. Choose another with ${setting}.`,
      'unavailable',
    );
  });
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return {
    url: `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${(server.address() as AddressInfo).port}`,
    async stop() {
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const force = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      clearTimeout(force);
    },
  };
}
