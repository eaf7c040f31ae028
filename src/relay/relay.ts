import express, { type ErrorRequestHandler, type Express, type Response } from 'express';
import type { Context } from '../context';
import type { Intake } from '../events/intake';
import { required } from '../platform/settings';
import { WEBHOOK_PATH } from '../telnyx/client';
import { MalformedEvent, readEvent } from '../telnyx/events';
import { checkSignature, readPublicKey } from '../telnyx/signature';

export const MAX_WEBHOOK_BYTES = 256 * 1024;

const SIGNATURE_FAULTS = {
  bad_timestamp: 'telnyx-timestamp is missing, or more than 5 minutes from our clock',
  bad_signature: 'telnyx-signature-ed25519 does not match the body',
};

/** The only public door. A 2xx means the event is committed; a 4xx that nothing was stored; a 5xx "send it again". */
export function createRelay({ settings, installation, metrics, log }: Context, intake: Intake): Express {
  const publicKey = readPublicKey(required(settings, 'TELNYX_PUBLIC_KEY'));
  const app = express().disable('x-powered-by').disable('etag');

  function refuse(response: Response, status: number, cause: string, error: string): void {
    metrics.refusedWebhooks.inc({ cause });
    response.status(status).json({ error });
  }

  app.post(
    WEBHOOK_PATH,
    express.raw({ type: () => true, limit: MAX_WEBHOOK_BYTES, inflate: false }),
    async (request, response) => {
      const body = (request.body as Buffer | undefined) ?? Buffer.alloc(0);
      const signature = checkSignature(publicKey, request.headers, body);
      if (signature !== 'valid') return refuse(response, 401, signature, SIGNATURE_FAULTS[signature]);
      await intake.accept(readEvent(body, installation, request.url));
      response.end();
    },
  );

  app.get(
    '/healthz',
    (_request, response) => void response.json({ service: 'ringtrue-relay', installation }),
  );
  app.use(
    (_request, response) => void response.status(404).json({ error: `webhooks go to POST ${WEBHOOK_PATH}` }),
  );

  const onError: ErrorRequestHandler = (err: Error & { status?: number }, _request, response, _next) => {
    if (err instanceof MalformedEvent) return refuse(response, 400, 'malformed', err.message);
    if (err.status === 413)
      return refuse(response, 413, 'too_large', `the body is over ${MAX_WEBHOOK_BYTES} bytes`);
    if (err.status && err.status < 500) return refuse(response, err.status, 'malformed', err.message);
    log.error({ err }, 'a webhook could not be stored');
    response.status(503).json({ error: 'the event could not be stored; send it again' });
  };
  return app.use(onError);
}
