import express, { type Express, type Request, type RequestHandler, Router } from 'express';
import type { Context } from '../context';
import { asBulkWork } from '../platform/bulk-work';
import { Refusal } from '../platform/errors';
import { type ApiKey, findApiKey } from '../tenants/api-keys';
import { serveConsole } from './console';
import { sendCsv } from './csv';
import { serveHealth } from './health';
import { onlyOnce } from './idempotency';
import { readCall } from './input';
import { openApiDocument } from './openapi';
import { answerWithProblem } from './problems';
import { recorded } from './recording';
import type { Route } from './route';
import { ROUTES } from './routes';
import { asTransfer, ownerOf } from './transfers';
import { withUpload } from './uploads';

export function createApi(context: Context): Express {
  let document: object | undefined;
  return express()
    .disable('x-powered-by')
    .use('/v1', serveRoutes(context))
    .get('/openapi.json', (_request, response) => void response.json((document ??= openApiDocument(ROUTES))))
    .use(serveHealth(context), serveConsole(), noSuchRoute)
    .use(answerWithProblem(context.log));
}

function serveRoutes(context: Context): Router {
  // The key comes first, so that nothing is read or revealed without one.
  const router = Router().use(async (request, response, next) => {
    response.set({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    response.locals.key = await authenticate(context, request);
    next();
  });
  for (const route of ROUTES) router[route.method](route.path, serve(context, route));
  return router.use(noSuchRoute);
}

function noSuchRoute({ method, baseUrl, path }: Request): never {
  throw new Refusal(`There is no ${method} ${baseUrl}${path}. See /openapi.json.`, 'not_found');
}

async function authenticate({ db }: Context, request: Request): Promise<ApiKey> {
  const secret = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  if (!secret) throw new Refusal('This needs an API key, as "Authorization: Bearer KEY".', 'unauthorized');
  const key = await findApiKey(db, secret);
  if (!key) throw new Refusal('This API key is unknown, revoked or expired.', 'unauthorized');
  return key;
}

function serve(context: Context, route: Route): RequestHandler {
  return async (request, response) => {
    const key = response.locals.key as ApiKey;
    if (route.access === 'operator' && key.tenantId)
      throw new Refusal("This needs the operator's key.", 'forbidden');
    const call = await readCall(route, { context, key, request }, response);
    const owner = ownerOf(call);
    const carryOut = (file = call.file): Promise<unknown> => {
      const handle = (): Promise<unknown> => route.handle({ ...call, file });
      return route.method === 'get' || route.changesNothing ? handle() : recorded(route, call, handle);
    };
    const answer = async (work: () => Promise<unknown>, fileSha256?: Buffer): Promise<void> => {
      const { json, replayed } = await onlyOnce(
        route,
        call,
        async () => JSON.stringify(await work()),
        fileSha256,
      );
      if (replayed) response.set('idempotent-replayed', 'true');
      response.type('json').send(json);
    };

    if (route.reply === 'csv')
      return asTransfer(owner, async () => sendCsv(response, (await carryOut()) as AsyncIterable<unknown[]>));
    if (!route.takesFile) return answer(carryOut);
    return asTransfer(owner, (spooled) =>
      withUpload(request, { limit: route.fileLimit, spooled }, ({ file, sha256 }) =>
        answer(() => asBulkWork(owner, () => carryOut(file)), sha256),
      ),
    );
  };
}
