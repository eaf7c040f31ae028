// Imports a long list into a whole simulated Ringtrue, and times the campaign's pages over it.
// node scripts/run-tool.mjs bench/import.ts [ROWS] [--with-calls]
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { Readable } from 'node:stream';
import type { CampaignReport } from '../src/api/routes/campaigns';
import { keepTallies } from '../src/campaigns/tallies';
import { apiClient } from '../src/cli/api-client';
import { print } from '../src/cli/output';
import { type Stack, startStack } from '../src/cli/stack';

const ROWS = Number(process.argv.slice(2).find((argument) => /^\d+$/.test(argument)) ?? 1_000_000);
const AREA_CODES = [202, 212, 312, 303, 415, 503, 602, 713, 808, 907];
const MB = 1024 * 1024;

function* contactFile(): Generator<string> {
  yield 'name,phone,street\n';
  for (let first = 0; first < ROWS; first += 1000) {
    const numbers = Array.from({ length: Math.min(1000, ROWS - first) }, (_none, index) => first + index);
    yield numbers
      .map((n) => `Person ${n},(${AREA_CODES[n % 10]}) 555-0${100 + (n % 97)},${n % 500} Elm Street\n`)
      .join('');
  }
}

async function measure({ endpoint, context: { db } }: Stack): Promise<void> {
  const api = apiClient(endpoint);
  const { id } = await api.send<CampaignReport>('POST', '/campaigns', {
    name: 'Import',
    from: '+12025550100',
    country: 'US',
    message: 'Hello {{name}}. The water is off on {{street}} until noon.',
  });
  const [before, cpu, startedAt] = [process.memoryUsage.rss(), process.cpuUsage(), performance.now()];
  let peak = before;
  const sampling = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 50);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const { totals } = await api.send<CampaignReport>(
    'PUT',
    `/campaigns/${id}/contacts`,
    Readable.from(contactFile()),
  );
  delay.disable();
  clearInterval(sampling);
  const secs = ((performance.now() - startedAt) / 1000).toFixed(1);
  print(
    `import: ${totals.remaining} rows in ${secs} s (${(process.cpuUsage(cpu).user / 1e6).toFixed(1)} s of CPU)`,
  );
  print(`memory: ${Math.round(before / MB)} MB before, ${Math.round(peak / MB)} MB at most`);
  print(
    `event loop: held ${Math.round(delay.percentile(99) / 1e6)} ms (p99), ${Math.round(delay.max / 1e6)} ms at most`,
  );

  const timePages = async (pages: string[]): Promise<void> => {
    for (const page of pages) {
      const times = [];
      for (let round = 0; round < 7; round++) {
        const askedAt = performance.now();
        await api.get(`/campaigns/${id}${page}`);
        times.push(Math.round(performance.now() - askedAt));
      }
      print(`GET /campaigns/:id${page}: ${times.join(', ')} ms`);
    }
  };
  await timePages(['', '/plan', '/progress', `/contacts?cursor=${ROWS >> 1}`]);
  if (!process.argv.includes('--with-calls')) return;

  await db.query(
    `INSERT INTO calls (id, tenant_id, campaign_id, line, phone, caller_id, script, tariff, hold, admitted_at, settled_at, outcome, price)
     SELECT lpad(line::text, 20, '0'), 'default', campaign_id, line, phone, '+12025550100', '{}', '{}', 0, at, at + interval '30 s',
       (ARRAY['delivered', 'voicemail', 'busy', 'no_answer', 'partial'])[1 + line % 5], 7000
     FROM contacts, LATERAL (SELECT now() - interval '20 days' + line * interval '1 s' AS at) times WHERE campaign_id = $1`,
    [id],
  );
  // Calls that come one by one give autovacuum time for this. Without it, kept plans are those for an empty table.
  await db.query('ANALYZE calls');
  while (await keepTallies(db, id));
  print('with a settled call to everyone:');
  await timePages(['', '/progress', `/contacts?cursor=${ROWS >> 1}`, '/contacts?outcome=busy']);
}

async function main(): Promise<void> {
  const home = await mkdtemp(join(tmpdir(), 'ringtrue-bench-'));
  try {
    const env = {
      RINGTRUE_HOME: home,
      RINGTRUE_API_PORT: '0',
      RINGTRUE_WORKER_PORT: '0',
      RINGTRUE_LOG_LEVEL: 'error',
    };
    const stack = await startStack(env, { simulate: true });
    await measure(stack).finally(stack.stop);
  } finally {
    await rm(home, { recursive: true, force: true });
  }
}

void main();
