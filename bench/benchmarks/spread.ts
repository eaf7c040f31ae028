import type { Role } from '../../src/roles/roles';
import { type Benchmark, type Figure, sum } from '../figures';
import { callAll, startLab } from '../rig/lab';
import { type RoleProcess, startRingtrue } from '../rig/ringtrue';
import { BRIEF_CALLS } from './dials';

async function counted({ healthUrl }: RoleProcess, counter: string): Promise<number> {
  const lines = (await (await fetch(`${healthUrl}/metrics`)).text()).split('\n');
  return sum(
    lines
      .filter((line) => line.startsWith(`ringtrue_${counter}_total`))
      .map((line) => Number(line.split(' ').at(-1))),
  );
}

/** One campaign, on two workers and two relays with the same settings. */
export const spread: Benchmark = async (run) => {
  const count = run.quick ? 40 : 300;
  const roles: Role[] = ['api', 'relay', 'relay', 'worker', 'worker'];
  const ringtrue = await startRingtrue(await startLab(run), { roles, callees: BRIEF_CALLS });
  const legs = await callAll(ringtrue, count, 'Hi');

  async function share(wanted: Role, counter: string): Promise<Figure> {
    const counts = await Promise.all(
      ringtrue.processes.filter(({ role }) => role === wanted).map((one) => counted(one, counter)),
    );
    return {
      measure: `The less busy ${wanted}'s share of ${counter}`,
      unit: '%',
      value: (100 * Math.min(...counts)) / sum(counts),
      atLeast: 25,
    };
  }
  return [
    await share('relay', 'webhooks'),
    await share('worker', 'dials'),
    await share('worker', 'calls'),
    { measure: `Dials for ${count} contacts`, unit: 'calls', value: legs.length, atMost: count },
  ];
};
