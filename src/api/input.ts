import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import express, { type Request, type Response } from 'express';
import { z } from 'zod';
import type { Context } from '../context';
import { storable } from '../platform/db';
import { errorMessage, Refusal } from '../platform/errors';
import { inPlainWords } from '../platform/mistakes';
import type { ApiKey } from '../tenants/api-keys';
import type { Call, Received, Route } from './route';

const MAX_BODY_MB = 1;
const MAX_PARAMETER_LENGTH = 500;

const parseJson = promisify(
  express.json({
    limit: `${MAX_BODY_MB}mb`,
    type: () => true,
    reviver(name, value: unknown) {
      checkText("A field's name", name);
      if (typeof value === 'string') checkText(`"${name}"`, value);
      return value;
    },
  }),
);

/** Reads and checks everything in a request but its file, so that no handler meets text that cannot be stored. */
export async function readCall(
  route: Route,
  context: Context,
  key: ApiKey,
  request: Request,
  response: Response,
): Promise<Received> {
  for (const [name, values] of [...Object.entries(request.params), ...Object.entries(request.query)])
    for (const value of [values].flat()) checkParameter(name, String(value));
  checkQueryNames(route, Object.keys(request.query));
  if (!route.takesFile) await parseJson(request, response).catch(refuseBody);
  return { ...callFrom(route, context, key, request), request };
}

/** The parts of a request as they were sent. */
export type Input = Pick<Request, 'params' | 'query' | 'body'>;

export function callFrom(
  route: Route,
  context: Context,
  key: ApiKey,
  { params, query, body }: Input,
): Call<unknown, unknown> {
  return {
    context,
    key,
    param: (name) => String(params[name]),
    query: route.query?.parse(query, { error: inPlainWords }),
    body: route.body?.parse(body ?? {}, { error: inPlainWords }),
    file: Readable.from([]),
    progress: () => undefined,
  };
}

function checkText(what: string, text: string): void {
  if (storable(text) !== text) throw new Refusal(`${what} holds a NUL or half a character.`);
}

function checkParameter(name: string, value: string): void {
  checkText(`"${name}"`, value);
  if (value.length > MAX_PARAMETER_LENGTH)
    throw new Refusal(`"${name}" is over ${MAX_PARAMETER_LENGTH} characters long.`);
}

/** A misspelt filter or tenant must not quietly widen a list, or act for someone else. */
function checkQueryNames({ query }: Route, names: string[]): void {
  if (query && !(query instanceof z.ZodObject)) return;
  const known = Object.keys(query?.shape ?? {});
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new Refusal(`There is no query parameter "${unknown}". This takes ${known.join(', ') || 'none'}.`);
}

function refuseBody(error: Error & { status?: number }): never {
  if (error.status === 413) throw new Refusal(`The body is over ${MAX_BODY_MB} MB.`, 'too_large');
  // The parser strips a reviver's error of everything but its message.
  if (error instanceof Refusal) throw new Refusal(error.message);
  if (error instanceof RangeError) throw new Refusal('The body is nested too deeply.');
  if (error instanceof SyntaxError)
    throw new Refusal(`The body is not a JSON object: ${errorMessage(error)}.`);
  throw error;
}
