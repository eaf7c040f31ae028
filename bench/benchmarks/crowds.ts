import { type Benchmark, type Figure, percentile } from '../figures';
import { verdictToSpeakMs } from '../rig/carrier';
import { callAll, startLab } from '../rig/lab';
import { waitFor } from '../rig/processes';
import { CAMPAIGN, nthPhone, startRingtrue } from '../rig/ringtrue';
import { BRIEF_CALLS } from './dials';

const CHANNELS = 30;
const SENDERS = 4;

/** The calls of `dials` as a reseller's tenants would ask for them: each by itself, or in many campaigns at once. */
export const crowds: Benchmark = async (run) => {
  const ringtrue = await startRingtrue(await startLab(run), { callees: BRIEF_CALLS, channels: CHANNELS });
  const [calls, campaigns] = run.quick ? [20, 5] : [600, 100];
  await callAll(ringtrue, run.quick ? 2 : 150, 'Hi');

  async function measure(
    name: string,
    requests: number,
    ask: (n: number) => Promise<unknown>,
  ): Promise<Figure[]> {
    const [before, since] = [await ringtrue.ended(), Date.now()];
    const queue = Array.from({ length: requests }).keys();
    const sender = async (): Promise<void> => {
      for (const n of queue) await ask(n);
    };
    await Promise.all(Array.from({ length: SENDERS }, sender));
    await waitFor('the calls to end', async () => (await ringtrue.ended()) >= before + calls, 300);
    const rate = (calls * 1000) / (Date.now() - since);
    const waits = verdictToSpeakMs(await ringtrue.carrier.ask('legsSince', since));
    return [
      { measure: `${name}: dials, from the first request`, unit: '/s', value: rate },
      { measure: `${name}: verdict to speak, p99`, unit: 'ms', value: percentile(waits, 0.99), atMost: 1000 },
    ];
  }

  const each = calls / campaigns;
  return [
    ...(await measure(`${calls} single calls`, calls, (n) =>
      ringtrue.api.send('POST', '/calls', { ...CAMPAIGN, message: 'Hi', to: nthPhone(n) }),
    )),
    ...(await measure(`${campaigns} campaigns`, campaigns, (n) => ringtrue.call(each, 'Hi', {}, n * each))),
  ];
};
