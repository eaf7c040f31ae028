import { type DestinationStream, type Logger, pino } from 'pino';
import { causesOf, errorCode, errorMessage } from './errors';

export type Log = Logger;

const MOST_CAUSES = 5;
const MOST_DEPTH = 4;

/** Postgres's complaints about a value (class 22) and a parser's about its input quote what they were given. */
const quotesInput = (error: unknown): boolean =>
  /^22[\dA-Z]{3}$/.test(String(errorCode(error))) || (error as Error | null)?.name === 'SyntaxError';

function safeMessage(error: unknown): string {
  const message = errorMessage(error);
  // One that gathers or wraps others may repeat their words.
  const quoting = [error, ...causesOf(error)].some(quotesInput);
  return (quoting ? message.replace(/["'].*["']/s, '"…"') : message)
    .replace(/(?<=:\/\/)[^\s/]*@/g, '…@')
    .replace(/\+\d{7,}|\b\d{10,15}\b/g, '…');
}

/** Only chosen fields are kept: errors from clients carry whole requests and rows, with keys and message text in them. */
function describeError(error: unknown, depth = 0): object {
  const { name, message = '', stack } = (error ?? {}) as Partial<Error>;
  const causes = depth < MOST_DEPTH ? causesOf(error).slice(0, MOST_CAUSES) : [];
  return {
    type: name,
    message: safeMessage(error),
    code: errorCode(error),
    stack: stack?.replace(message, '').match(/(?<=^ +at ).*/gm) ?? undefined,
    causes: causes.length > 0 ? causes.map((cause) => describeError(cause, depth + 1)) : undefined,
  };
}

export function createLog(level: string, destination: DestinationStream = pino.destination(2)): Log {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: (error: unknown) => error && describeError(error) },
    },
    destination,
  );
}
