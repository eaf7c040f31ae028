import { pause } from '../../src/platform/loop';
import { timingAt } from '../../src/platform/timing';
import { type Benchmark, median, percentile } from '../figures';
import { speechOf, verdictToSpeakMs } from '../rig/carrier';
import type { SeenLeg } from '../rig/carrier-process';
import { startLab } from '../rig/lab';
import { megabytesOf, waitFor } from '../rig/processes';
import { type Ringtrue, startRingtrue } from '../rig/ringtrue';
import { timeGet } from '../wide/timing';

const callees = [{ ringSecs: 1, verdictSecs: 1.5 }];

/** Waits until `count` calls or more have been dialed since then, and none of them is still waiting for its message. */
async function spokenSince({ carrier }: Ringtrue, since: number, count = 1): Promise<SeenLeg[]> {
  let legs: SeenLeg[] = [];
  async function allSpoken(): Promise<boolean> {
    legs = await carrier.ask('legsSince', since);
    return legs.length >= count && legs.every(({ spokenAt, endedAt }) => spokenAt ?? endedAt);
  }
  await waitFor('every call to get its message', allSpoken, 200, 1000);
  return legs;
}

/** The calls of a campaign that is dialed for `secs` after its warm-up. */
async function dialFor(
  ringtrue: Ringtrue,
  warmUpSecs: number,
  secs: number,
  definition: object,
): Promise<SeenLeg[]> {
  const id = await ringtrue.call(1900, speechOf(10), definition);
  await pause(warmUpSecs * 1000);
  const since = Date.now();
  await pause(secs * 1000);
  await ringtrue.api.send('POST', `/campaigns/${id}/pause`);
  return spokenSince(ringtrue, since);
}

export const verdict: Benchmark = async (run) => {
  const ringtrue = await startRingtrue(await startLab(run), { callees, dialsPerSecond: 100 });
  // Calls of 12.5 s at 8 a second keep 100 channels full.
  const steady = await dialFor(ringtrue, run.quick ? 0 : 13, run.quick ? 3 : 20, {
    max_channels: 100,
    dials_per_second: 8,
  });
  const peak = await ringtrue.carrier.ask('peakLive');
  await ringtrue.carrier.ask('hangUpAll');
  // Long enough for the ends of the first calls to compete with the answers of later ones.
  const overloadSecs = run.quick ? 2 : 45;
  const overload = await dialFor(ringtrue, 0, overloadSecs, {});
  const [steadyMs, overloadMs] = [verdictToSpeakMs(steady), verdictToSpeakMs(overload)];
  return [
    { measure: 'Live calls, at most', unit: 'calls', value: peak },
    { measure: 'Verdict to speak, median', unit: 'ms', value: median(steadyMs) },
    { measure: 'Verdict to speak, p99', unit: 'ms', value: percentile(steadyMs, 0.99), atMost: 100 },
    { measure: 'Offered 100 dials/s: taken', unit: '/s', value: overload.length / overloadSecs },
    { measure: 'Offered 100 dials/s: verdict to speak, median', unit: 'ms', value: median(overloadMs) },
    {
      measure: 'Offered 100 dials/s: verdict to speak, p99',
      unit: 'ms',
      value: percentile(overloadMs, 0.99),
      atMost: 1000,
    },
  ];
};

export const live: Benchmark = async (run) => {
  const count = run.quick ? 30 : 1000;
  const lab = await startLab(run);
  const ringtrue = await startRingtrue(lab, { callees, dialsPerSecond: 20, replyMs: 300 });
  // Long enough for the first call to be up when the last is answered.
  await ringtrue.call(count, speechOf(190));
  await spokenSince(ringtrue, 0, count);
  await pause(run.quick ? 0 : 5000);

  const megabytes = await megabytesOf(ringtrue.pids());
  const legs = await ringtrue.carrier.ask('legsSince', 0);
  const { verdictMs } = timingAt(1);
  const late = legs.filter(({ answeredAt, spokenAt = Infinity }) => spokenAt - (answeredAt ?? 0) > verdictMs);
  const pages = [];
  for (const path of ['/overview', '/status', '/calls?stuck=true']) pages.push(await timeGet(ringtrue, path));
  const dialSecs = ((legs.at(-1)?.startedAt ?? NaN) - (legs[0]?.startedAt ?? NaN)) / 1000;
  return [
    { measure: 'Dials, set to 20, with replies that take 300 ms', unit: '/s', value: legs.length / dialSecs },
    {
      measure: 'Live calls held',
      unit: 'calls',
      value: legs.filter(({ endedAt }) => !endedAt).length,
      atLeast: count,
    },
    {
      measure: `Silent for over ${verdictMs / 1000} s after the answer`,
      unit: 'calls',
      value: late.length,
      atMost: 0,
    },
    {
      measure: "Webhooks past the carrier's deadline",
      unit: 'events',
      value: await ringtrue.carrier.ask('retriedWebhooks'),
      atMost: 0,
    },
    { measure: 'Memory of the relay, API and worker', unit: 'MB', value: megabytes, atMost: 1024 },
    {
      measure: 'Memory of the worker',
      unit: 'MB',
      value: await megabytesOf(ringtrue.pids('worker')),
    },
    ...pages,
  ];
};
