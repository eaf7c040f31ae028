import { announced, simulatedHome } from '../../src/cli/endpoint';
import { type Benchmark, median, type Run } from '../figures';
import { CLI, startNode, temporaryHome, waitFor } from '../rig/processes';

async function secsToReady({ keep }: Run, home: string): Promise<number> {
  const startedAt = Date.now();
  // Asked to stop rather than killed, so that it takes its services with it.
  const child = keep(
    startNode(home, 'up', [CLI, 'up', '--simulate'], { RINGTRUE_API_PORT: '0' }, { stopWith: 'SIGINT' }),
  );
  async function isReady(): Promise<boolean> {
    child.assertAlive();
    const endpoint = announced(simulatedHome(home));
    return endpoint !== undefined && (await fetch(`${endpoint.url}/readyz`)).ok;
  }
  await waitFor('up to be ready', isReady, 60, 50);
  const secs = (Date.now() - startedAt) / 1000;
  await child.stop();
  return secs;
}

export const up: Benchmark = async (run) => {
  const home = temporaryHome(run.keep);
  const first = await secsToReady(run, home);
  const later: number[] = [];
  for (let round = 0; round < (run.quick ? 1 : 3); round++) later.push(await secsToReady(run, home));
  return [
    { measure: 'Up to ready, with no data yet', unit: 's', value: first, atMost: 8 },
    { measure: 'Up to ready, again', unit: 's', value: median(later), atMost: 8 },
  ];
};
