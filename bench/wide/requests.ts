import { finished } from 'node:stream/promises';
import { say } from '../../src/cli/output';
import { errorMessage } from '../../src/platform/errors';
import { type Figure, median } from '../figures';
import { usageOf, waitFor } from '../rig/processes';
import { nthPhone, type Ringtrue } from '../rig/ringtrue';
import { filled, type Subjects } from './subjects';

interface OpenApi {
  paths: Record<string, { get?: { responses: { 200: { content: object } } } }>;
}

const FILTERS = [
  'outcome=busy',
  'outcome=opted_out',
  `phone=${nthPhone(7).slice(2)}`,
  'live=true',
  'stuck=true',
  'tenant=idle',
];
const FILTERED = [
  ...FILTERS.map((filter) => `/calls?${filter}`),
  '/campaigns/{id}/contacts?outcome=busy',
  '/campaigns/{id}/contacts?outcome=opted_out',
];
/** They examine everything, so the target for pages and lists is not theirs. */
const EXAMINATIONS = ['/audit', '/doctor'];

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

async function getRoutes({ endpoint }: Ringtrue, type: string): Promise<string[]> {
  const { paths } = (await (await fetch(`${endpoint.url}/openapi.json`)).json()) as OpenApi;
  return Object.entries(paths).flatMap(([path, { get }]) =>
    get && type in get.responses[200].content ? path.replace(/^\/v1/, '') : [],
  );
}

/** A failure is told and gives NaN, so that one broken route does not cost the rest of a long run. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  try {
    await work();
    return performance.now() - startedAt;
  } catch (error) {
    say(errorMessage(error));
    process.exitCode = 1;
    return NaN;
  }
}

/** Every GET route that answers with JSON, the filters of the long lists, and what each console page asks for at once. */
export async function timeRequests(ringtrue: Ringtrue, subjects: Subjects): Promise<Figure[]> {
  async function figure(measure: string, paths: string[], atMost?: number): Promise<Figure> {
    const times: number[] = [];
    while (times.length < TRIES && times.every((ms) => ms < SLOW_MS))
      times.push(
        await timed(() => Promise.all(paths.map((path) => ringtrue.api.get(filled(path, subjects))))),
      );
    return { measure, unit: 'ms', value: times.includes(NaN) ? NaN : median(times), atMost };
  }
  const figures: Figure[] = [];
  for (const path of [...(await getRoutes(ringtrue, 'application/json')), ...FILTERED])
    figures.push(await figure(`GET ${path}`, [path], EXAMINATIONS.includes(path) ? undefined : 100));
  for (const [page, paths] of Object.entries(PAGES))
    figures.push(await figure(`Console: ${page}`, [...SHELL, ...paths], 100));
  return figures;
}

/** Every CSV route, with how far the API's memory rose while it was read. */
export async function timeExports(ringtrue: Ringtrue, subjects: Subjects): Promise<Figure[]> {
  const memory = async (): Promise<number> => (await usageOf(ringtrue.pids('api'))).megabytes;
  const figures: Figure[] = [];
  for (const path of await getRoutes(ringtrue, 'text/csv')) {
    const samples = [await memory()];
    let [bytes, over] = [0, false];
    async function download(): Promise<void> {
      const csv = await ringtrue.api.download(filled(path, subjects));
      await finished(csv.on('data', (chunk: Buffer) => (bytes += chunk.length)));
    }
    const [ms] = await Promise.all([
      timed(download).finally(() => (over = true)),
      waitFor(path, async () => (samples.push(await memory()), over), 300, 100),
    ]);
    figures.push(
      { measure: `GET ${path}`, unit: 'ms', value: ms },
      { measure: `GET ${path}: size`, unit: 'MB', value: bytes / 2 ** 20 },
      {
        measure: `GET ${path}: rise in memory`,
        unit: 'MB',
        value: Math.max(...samples) - (samples[0] ?? 0),
        atMost: 100,
      },
    );
  }
  return figures;
}
