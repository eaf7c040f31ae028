import { STATUS_CODES } from 'node:http';
import type { ErrorRequestHandler } from 'express';
import { ZodError } from 'zod';
import { Refusal, type RefusalKind } from '../platform/errors';
import type { Log } from '../platform/log';

const STATUS: Record<RefusalKind, number> = {
  invalid: 422,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  unavailable: 503,
};

function problemOf(error: Error & { status?: number }): { status: number; detail: string } {
  if (error instanceof Refusal) return { status: STATUS[error.kind], detail: error.message };
  if (error instanceof ZodError) {
    return {
      status: 422,
      detail: error.issues
        .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '))
        .join('\n'),
    };
  }
  if (error.status && error.status < 500) return { status: error.status, detail: error.message };
  return { status: 500, detail: "Ringtrue could not carry this out. The server's log has the cause." };
}

/** Every failure is answered with problem details (RFC 9457). */
export function answerWithProblem(log: Log): ErrorRequestHandler {
  return (err: Error, request, response, _next) => {
    const { status, detail } = problemOf(err);
    if (status === 500 && !request.socket.destroyed)
      log.error({ err, route: request.route?.path }, 'a request failed');
    if (response.headersSent) return void response.destroy();
    response
      .status(status)
      .type('application/problem+json')
      .json({ type: 'about:blank', title: STATUS_CODES[status], status, detail });
  };
}
