import { type Logger, pino } from 'pino';
import { errorCode, errorMessage } from './errors';

export type Log = Logger;

export function createLog(level: string): Log {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // Errors from clients carry whole requests and rows, with keys and message text in them.
      serializers: { err: (error: unknown) => ({ message: errorMessage(error), code: errorCode(error) }) },
    },
    pino.destination(2),
  );
}
