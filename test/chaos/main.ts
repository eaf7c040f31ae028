import { parseArgs } from 'node:util';
import { table } from '../../src/cli/output';
import { runChaos } from './run';

const USAGE = `npm run chaos -- [--seed N] [--seeds COUNT] [--contacts N] [--time-scale N] [--only FAULT]... [--json]`;
const MAX_STALL_MS = 5000;

async function main() {
  const { values } = parseArgs({
    options: {
      seed: { type: 'string', default: String(Math.floor(Math.random() * 1e6)) },
      seeds: { type: 'string', default: '1' },
      contacts: { type: 'string', default: '450' },
      'time-scale': { type: 'string', default: '10' },
      only: { type: 'string', multiple: true },
      json: { type: 'boolean' },
    },
  });
  const options = {
    contacts: Number(values.contacts),
    timeScale: Number(values['time-scale']),
    only: values.only,
    say: console.error,
  };
  const results = [];
  for (let nth = 0; nth < Number(values.seeds); nth++) {
    const result = await runChaos({ ...options, seed: Number(values.seed) + nth });
    results.push(result);
    for (const breach of result.breaches) console.error(`seed ${result.seed}: ${breach}`);
  }

  const stallOf = ({ stalls }) => Math.max(0, ...stalls.map(({ longestMs }) => longestMs));
  const rows = results.map((run) => [
    ...[
      run.seed,
      run.secs,
      run.calls,
      run.texts,
      run.struck.length,
      run.webhooks.dropped,
      run.repairs.orphan ?? 0,
      run.peakLive,
    ],
    ...[run.stalls[0]?.live, run.stalls.length ? stallOf(run) : '', run.breaches.length],
  ]);
  const header = [
    'seed',
    'secs',
    'calls',
    'texts',
    'faults',
    'dropped',
    'orphans',
    'peak live',
    'live at kill',
    'stall ms',
    'breaches',
  ];
  console.log(values.json ? JSON.stringify(results, null, 2) : table(header, rows));
  if (results.some((run) => run.breaches.length > 0 || stallOf(run) > MAX_STALL_MS)) process.exitCode = 1;
}

main().catch((error) => {
  console.error(error.code?.startsWith('ERR_PARSE_ARGS') ? `${error.message}\n${USAGE}` : error);
  process.exitCode = 1;
});
