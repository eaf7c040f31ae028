import { startBaseline } from '../baseline/start';
import { type Benchmark, percentile, sum } from '../figures';
import { speechOf } from '../rig/carrier';
import { callAll, type Dialer, startLab } from '../rig/lab';
import { startRingtrue } from '../rig/ringtrue';

/** The fastest clock at which the watcher's interval shrinks in proportion. Our own latency counts four times over. */
const TIME_SCALE = 4;

/** For each call whose hangup was lost: how many of the carrier's seconds its channel was held after its end. */
async function lifetimes(dialer: Dialer, count: number): Promise<number[]> {
  const legs = await callAll(dialer, count, speechOf(40));
  const freedAt = await dialer.freedAt();
  return legs
    .filter(({ hangupLost }) => hangupLost)
    .map(
      ({ controlId, endedAt }) => (((freedAt.get(controlId) ?? NaN) - (endedAt ?? NaN)) * TIME_SCALE) / 1000,
    );
}

/** Both designs run at once, since they mostly wait. They share a seed, so they lose the same hangups. */
export const phantoms: Benchmark = async (run) => {
  // At 7 a second, the calls end evenly over two of the baseline's sweeps.
  const count = run.quick ? 25 : 210;
  const callees = [{ ringSecs: 3, verdictSecs: 2, staysSecs: run.quick ? 8 : 30 }];
  const setup = { timeScale: TIME_SCALE, drop: 0.1, dialsPerSecond: 7, callees };
  const lab = await startLab(run);
  const [ringtrue, baseline] = [await startRingtrue(lab, setup), await startBaseline(lab, setup)];
  const [ours, theirs] = await Promise.all([lifetimes(ringtrue, count), lifetimes(baseline, count)]);
  return [
    { measure: `Hangups lost, of ${count}`, unit: 'calls', value: ours.length, baseline: theirs.length },
    {
      measure: 'Channel time lost to phantoms',
      unit: 's',
      value: sum(ours),
      baseline: sum(theirs),
      atMost: sum(theirs) / 10,
    },
    {
      measure: 'Lifetime of a phantom, p99',
      unit: 's',
      value: percentile(ours, 0.99),
      baseline: percentile(theirs, 0.99),
      atMost: 5,
    },
  ];
};
