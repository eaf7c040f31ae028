import { pause } from '../../src/platform/loop';
import { type Benchmark, median, percentile } from '../figures';
import { startLab } from '../rig/lab';
import { startRingtrue } from '../rig/ringtrue';
import { medianTransitions } from './dials';
import { waitFor } from '../rig/processes';

const QUESTIONS = 5;
const WORDS = 'Press 2 if you agree with what you have just heard, or 4 if not.';

/** Every other question takes three digits, so that those are shown to cost no more than a key. */
const surveyOf = (questions: number): object => ({
  message: undefined,
  flow: Array.from({ length: questions }, (_none, n) => ({
    id: `q${n}`,
    ask: WORDS,
    ...(n % 2 === 0 ? { keys: { 2: { record: 'yes' }, 4: { record: 'no' } } } : { digits: 3 }),
  })),
});

const callees = [{ ringSecs: 1, verdictSecs: 1.5, answers: ['2', '246', '4', '864', '2'] }];

export const flows: Benchmark = async (run) => {
  const lab = await startLab(run);
  const ringtrue = await startRingtrue(lab, { callees, dialsPerSecond: 100 });
  const { api, carrier } = ringtrue;
  const transitionsOf = (id: string): Promise<number> => medianTransitions(run, lab, 'campaign_id = $1', id);

  // At a gentle pace, since under load several events share one workflow task and the count falls.
  const [short, long] = [
    await ringtrue.call(3, '', surveyOf(1), 1900),
    await ringtrue.call(3, '', surveyOf(QUESTIONS), 1910),
  ];
  await waitFor(
    'the surveys to finish',
    async () => (await api.get<{ state: string }>(`/campaigns/${long}`)).state === 'finished',
    200,
    1000,
  );
  const [one, several] = [await transitionsOf(short), await transitionsOf(long)];

  // Calls of 34 s at 3 a second keep 100 channels full.
  const id = await ringtrue.call(1800, '', {
    ...surveyOf(QUESTIONS),
    max_channels: 100,
    dials_per_second: 3,
  });
  await pause(run.quick ? 0 : 34_000);
  const since = Date.now();
  await pause(run.quick ? 12_000 : 25_000);
  const delays = await carrier.ask('answerToPromptMs', since);
  await api.send('POST', `/campaigns/${id}/pause`);
  return [
    { measure: 'State transitions, one question', unit: '/call', value: one },
    {
      measure: 'State transitions, each further question',
      unit: '/call',
      value: (several - one) / (QUESTIONS - 1),
      atMost: 3,
    },
    { measure: 'Live calls, at most', unit: 'calls', value: await carrier.ask('peakLive') },
    { measure: 'Answer to next prompt, median', unit: 'ms', value: median(delays) },
    { measure: 'Answer to next prompt, p99', unit: 'ms', value: percentile(delays, 0.99), atMost: 100 },
  ];
};
