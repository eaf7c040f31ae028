import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify';
import express, { type Express, type Request, type RequestHandler } from 'express';
import type { Context } from '../context';
import { Refusal } from '../platform/errors';
import { type ApiKey, findApiKey } from '../tenants/api-keys';
import { serveConsole } from './console';
import { serveHealth } from './health';
import { answerWithProblem } from './problems';
import type { Route } from './route';
import { ROUTES } from './routes';

export function createApi(context: Context): Express {
  const app = express().disable('x-powered-by');
  for (const route of ROUTES) {
    const parsers = route.takesFile ? [] : [express.json({ limit: '1mb', type: () => true })];
    app[route.method](`/v1${route.path}`, ...parsers, serve(context, route));
  }
  app.use(serveHealth(context), serveConsole());
  app.use((request) => {
    throw new Refusal(`There is no ${request.method} ${request.path}.`, 'not_found');
  });
  return app.use(answerWithProblem(context.log));
}

async function authenticate({ db }: Context, request: Request, { access }: Route): Promise<ApiKey> {
  const secret = /^Bearer (\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  const key = secret && (await findApiKey(db, secret));
  if (!key) throw new Refusal('This needs a valid API key, as "Authorization: Bearer KEY".', 'unauthorized');
  if (access === 'operator' && key.tenantId) throw new Refusal("This needs the operator's key.", 'forbidden');
  return key;
}

function serve(context: Context, route: Route): RequestHandler {
  return async (request, response) => {
    const reply = await route.handle({
      context,
      key: await authenticate(context, request, route),
      param: (name) => String(request.params[name]),
      query: route.query?.parse(request.query),
      body: route.body?.parse(request.body ?? {}),
      request,
    });
    if (route.reply !== 'csv') return void response.json(reply);
    const rows = Readable.from(reply as AsyncIterable<unknown[]>);
    await pipeline(rows, stringify({ escape_formulas: true }), response.type('csv'));
  };
}
