import { say } from '../../src/cli/output';
import { pause } from '../../src/platform/loop';
import { type Benchmark, type Figure, median, percentile } from '../figures';
import { speechOf, verdictToSpeakMs } from '../rig/carrier';
import { startLab } from '../rig/lab';
import { megabytesOf } from '../rig/processes';
import { type Setup, startRingtrue } from '../rig/ringtrue';

const DIALS_PER_SECOND = 8;
const UNITS = { 'Verdict to speak, median': 'ms', 'Verdict to speak, p99': 'ms', Dials: '/s', Memory: 'MB' };
type Sample = Record<keyof typeof UNITS, number>;

/** A steady campaign, sampled in equal stretches. The first is the warm-up. */
export const soak: Benchmark = async (run) => {
  const { minutes } = run;
  const stretches = run.quick ? 3 : 10;
  const stretchSecs = (minutes * 60) / stretches;
  const callees: Setup['callees'] = [{ ringSecs: 1, verdictSecs: 1.5 }, { is: 'busy' }];
  const ringtrue = await startRingtrue(await startLab(run), { callees, dialsPerSecond: DIALS_PER_SECOND });
  await ringtrue.call(Math.ceil((minutes + 1) * 60 * DIALS_PER_SECOND), speechOf(20));

  const windows: { from: number; to: number; megabytes: number }[] = [];
  for (let n = 1; n <= stretches; n++) {
    const from = Date.now();
    await pause(stretchSecs * 1000);
    const megabytes = await megabytesOf(ringtrue.pids());
    windows.push({ from, to: Date.now(), megabytes });
    say(`Stretch ${n} of ${stretches}: ${Math.round(megabytes)} MB`);
  }
  // The last calls are still waiting for their verdicts.
  await pause(4000);
  const legs = await ringtrue.carrier.ask('legsSince', 0);
  const samples = windows.slice(1).map(({ from, to, megabytes }): Sample => {
    const dialed = legs.filter(({ startedAt }) => startedAt >= from && startedAt < to);
    const waits = verdictToSpeakMs(dialed);
    return {
      'Verdict to speak, median': median(waits),
      'Verdict to speak, p99': percentile(waits, 0.99),
      Dials: dialed.length / stretchSecs,
      Memory: megabytes,
    };
  });

  const third = Math.ceil(samples.length / 3);
  function growth(name: keyof Sample, atMost: number): Figure {
    const values = samples.map((sample) => sample[name]);
    const value = median(values.slice(-third)) / median(values.slice(0, third));
    return { measure: `${name}: last third over first`, unit: 'x', value, atMost };
  }
  return [
    ...(Object.keys(UNITS) as (keyof Sample)[]).flatMap((name) =>
      samples.map((sample, n) => ({
        measure: `${name}, to ${Math.round((n + 2) * stretchSecs)} s`,
        unit: UNITS[name],
        value: sample[name],
      })),
    ),
    growth('Memory', 1.1),
    growth('Verdict to speak, median', 1.25),
  ];
};
