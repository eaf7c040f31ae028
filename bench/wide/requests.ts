import { finished } from 'node:stream/promises';
import type { AuditReport } from '../../src/api/routes/audit';
import { type Figure, median } from '../figures';
import { nthPhone, type Ringtrue } from '../rig/ringtrue';
import { filled, type Subjects } from './subjects';
import { PROMPT_MS, timed, timedInBulk } from './timing';

interface OpenApi {
  paths: Record<string, Record<string, { responses: { 200: { content: object } } }>>;
}

const TYPED_PHONE = nthPhone(7).slice(2);
const FILTERS = {
  '/calls': [
    'outcome=busy',
    'outcome=opted_out',
    `phone=${TYPED_PHONE}`,
    'live=true',
    'stuck=true',
    'tenant=idle',
  ],
  '/campaigns/{id}/contacts': ['outcome=busy', 'outcome=opted_out'],
  '/messages': [`from=${TYPED_PHONE}`, 'only=review', 'only=twins', 'tenant=idle'],
  '/do-not-call': [`phone=${TYPED_PHONE}`, 'tenant=idle'],
  '/tenants/{id}/usage': [`from=${new Date(Date.now() - 12 * 3_600_000).toISOString()}`],
};
const FILTERED = Object.entries(FILTERS).flatMap(([path, each]) => each.map((filter) => `${path}?${filter}`));

const SHELL = ['/me', '/tenants?limit=1000'];
const PAGES = {
  overview: ['/overview', '/status'],
  campaigns: ['/campaigns'],
  campaign: ['/campaigns/{id}', '/campaigns/{id}/progress', '/campaigns/{id}/contacts'],
  calls: ['/calls'],
  call: ['/calls/{id}'],
  inbox: ['/messages'],
  'do-not-call': ['/do-not-call'],
  balance: ['/tenants/{id}', '/tenants/{id}/ledger'],
  activity: ['/alerts', '/repairs', '/events/unmatched', '/actions'],
};

const TRIES = 3;
const SLOW_MS = 1000;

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

/** Every GET route that answers with JSON, the filters of the long lists, and what each console page asks for at once. */
export async function timeRequests(ringtrue: Ringtrue, subjects: Subjects): Promise<Figure[]> {
  async function figure(measure: string, paths: string[]): Promise<Figure> {
    const times: number[] = [];
    while (times.length < TRIES && times.every((ms) => ms < SLOW_MS))
      times.push(
        await timed(() => Promise.all(paths.map((path) => ringtrue.api.get(filled(path, subjects))))),
      );
    return { measure, unit: 'ms', value: times.includes(NaN) ? NaN : median(times), atMost: PROMPT_MS };
  }
  const figures: Figure[] = [];
  for (const path of [...(await getRoutes(ringtrue, 'application/json')), ...FILTERED])
    if (path !== '/audit') figures.push(await figure(`GET ${path}`, [path]));
  for (const [page, paths] of Object.entries(PAGES))
    figures.push(await figure(`Console: ${page}`, [...SHELL, ...paths]));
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
