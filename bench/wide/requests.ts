import { finished } from 'node:stream/promises';
import type { AuditReport } from '../../src/api/routes/audit';
import type { Figure } from '../figures';
import { nthPhone, type Ringtrue } from '../rig/ringtrue';
import { filled, type Subjects } from './subjects';
import { timedInBulk, timeGet } from './timing';

interface OpenApi {
  paths: Record<string, Record<string, { responses: { 200: { content: object } } }>>;
}

const TYPED_PHONE = nthPhone(7).slice(2);
const LAST_DIGITS = TYPED_PHONE.slice(-4);
const FILTERS = {
  '/calls': [
    'outcome=busy',
    'outcome=opted_out',
    `phone=${TYPED_PHONE}`,
    `phone=${LAST_DIGITS}`,
    'live=true',
    'stuck=true',
    'tenant=idle',
  ],
  '/campaigns/{id}/contacts': ['outcome=busy', 'outcome=opted_out'],
  '/messages': [
    `from=${TYPED_PHONE}`,
    `from=${LAST_DIGITS}`,
    'only=latest',
    'only=review',
    'only=twins',
    'tenant=idle',
  ],
  '/do-not-call': [`phone=${TYPED_PHONE}`, 'tenant=idle'],
  '/do-not-call/numbers': [`phone=${LAST_DIGITS}`, 'tenant=idle'],
  '/tenants/{id}/usage': [`from=${new Date(Date.now() - 12 * 3_600_000).toISOString()}`],
};
const FILTERED = Object.entries(FILTERS).flatMap(([path, each]) => each.map((filter) => `${path}?${filter}`));

/** Each route, like "GET /calls/{id}", with the type of its reply. */
export async function routesOf({
  endpoint,
}: Ringtrue): Promise<{ route: string; type: string | undefined }[]> {
  const { paths } = (await (await fetch(`${endpoint.url}/openapi.json`)).json()) as OpenApi;
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { responses }]) => ({
      route: `${method.toUpperCase()} ${path.replace(/^\/v1/, '')}`,
      type: Object.keys(responses[200].content)[0],
    })),
  );
}

async function getRoutes(ringtrue: Ringtrue, wanted: string): Promise<string[]> {
  return (await routesOf(ringtrue)).flatMap(({ route, type }) =>
    type === wanted ? (/^GET (.*)/.exec(route)?.[1] ?? []) : [],
  );
}

/** Every GET route that answers with JSON, and the filters of the long lists. */
export async function timeRequests(ringtrue: Ringtrue, subjects: Subjects): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const path of [...(await getRoutes(ringtrue, 'application/json')), ...FILTERED])
    if (path !== '/audit' && !path.startsWith('/simulator'))
      figures.push(await timeGet(ringtrue, filled(path, subjects), path));
  return figures;
}

/** An audit stops early when it finds many breaches, so its time counts only if it finds none. */
export function timeAudit(ringtrue: Ringtrue): Promise<Figure[]> {
  return timedInBulk(ringtrue, 'GET /audit', async () => {
    const [breach] = (await ringtrue.api.get<AuditReport>('/audit')).breaches;
    if (breach) throw new Error(`The audit found a breach: ${JSON.stringify(breach)}`);
  });
}

/** Every CSV route. */
export async function timeExports(ringtrue: Ringtrue, subjects: Subjects): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const path of [...(await getRoutes(ringtrue, 'text/csv')), '/campaigns/{id}/export?by=attempt']) {
    let bytes = 0;
    async function download(): Promise<void> {
      const csv = await ringtrue.api.download(filled(path, subjects));
      await finished(csv.on('data', (chunk: Buffer) => (bytes += chunk.length)));
    }
    figures.push(...(await timedInBulk(ringtrue, `GET ${path}`, download)));
    figures.push({ measure: `GET ${path}: size`, unit: 'MB', value: bytes / 2 ** 20 });
  }
  return figures;
}
