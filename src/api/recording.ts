import { beginAction, endAction, type Target } from '../operations/actions';
import { wasRefused } from './problems';
import { prefersJob, type Received, type Route } from './route';

type Fields = Partial<Record<string, unknown>>;

/** Only these fields of a request are kept. Others may hold a secret or the text of a message. */
const DETAILS = ['name', 'to', 'amount', 'reference', 'reason', 'max_channels', 'dials_per_second', 'force'];
const MAX_LENGTH = 200;

const textOf = (value: unknown): string | null =>
  typeof value === 'string' ? value.slice(0, MAX_LENGTH) : null;

/** Carries out a request that changes something, and records who asked for it and what came of it. */
export async function recorded(
  route: Route,
  call: Received,
  carryOut: () => Promise<unknown>,
): Promise<unknown> {
  const { context, key, request } = call;
  const given: Fields = { ...request.query, ...(route.body && (request.body as Fields)) };
  const asked = targetOf(route, call, given, {});
  const id = await beginAction(context.db, {
    keyId: key.id,
    keyName: key.name,
    request: `${request.method} ${request.baseUrl}${request.path}`,
    summary: route.summary,
    details: Object.fromEntries(
      DETAILS.map((name) => [
        name,
        typeof given[name] === 'object' ? undefined : (textOf(given[name]) ?? given[name]),
      ]),
    ),
    ...asked,
  });
  const warn = (err: unknown): void =>
    context.log.warn({ err }, 'the result of an action could not be stored');
  const reply = await carryOut().catch(async (error: unknown) => {
    await endAction(context.db, id, wasRefused(error) ? 'refused' : 'failed', asked).catch(warn);
    throw error;
  });
  const target = prefersJob(route, request) ? asked : targetOf(route, call, given, reply as Fields);
  await endAction(context.db, id, 'done', target).catch(warn);
  return reply;
}

/** The reply knows best: it has the id of what was created, and the tenant of what was changed. */
function targetOf({ path }: Route, { key, request }: Received, given: Fields, reply: Fields): Target {
  const [first, last] = [Object.values(request.params)[0], Object.values(request.params).at(-1)];
  const ofTenant = path.startsWith('/tenants') ? (first ?? reply.id) : undefined;
  return {
    tenantId: key.tenantId ?? textOf(ofTenant ?? reply.tenant ?? given.tenant),
    subject: textOf(reply.id) ?? textOf(last),
  };
}
