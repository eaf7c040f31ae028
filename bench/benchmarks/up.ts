import { once } from 'node:events';
import { freePorts } from '../../src/local/processes';
import { startTogether } from '../../src/platform/cleanup';
import { type Benchmark, median } from '../figures';
import { CLI, startNode, temporaryHome, untilReady, waitFor } from '../rig/processes';
import { announced, simulatedHome } from '../../src/cli/endpoint';

async function secsToReady(home: string): Promise<number> {
  const { secs, stop } = await startTogether(async (keep) => {
    const [port] = await freePorts(1);
    const startedAt = Date.now();
    const child = startNode(home, 'up', [CLI, 'up', '--simulate'], {
      RINGTRUE_API_PORT: '0',
      RINGTRUE_HEALTH_PORT: String(port),
    });
    // Asked to stop rather than killed, so that it takes its services with it.
    keep({ stop: async () => void (child.process.kill('SIGINT') && (await once(child.process, 'exit'))) });
    await untilReady(child, `http://127.0.0.1:${port}/readyz`);
    await waitFor('up to announce its API', async () => announced(simulatedHome(home)) !== undefined, 60, 20);
    return { secs: (Date.now() - startedAt) / 1000 };
  });
  await stop();
  return secs;
}

export const up: Benchmark = async ({ quick, keep }) => {
  const home = temporaryHome(keep);
  const first = await secsToReady(home);
  const later: number[] = [];
  for (let round = 0; round < (quick ? 1 : 3); round++) later.push(await secsToReady(home));
  return [
    { measure: 'Up to ready, with no data yet', unit: 's', value: first, atMost: 8 },
    { measure: 'Up to ready, again', unit: 's', value: median(later), atMost: 8 },
  ];
};
