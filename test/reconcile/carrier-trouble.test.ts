import { phones } from '../support/phones';
import { startRig } from '../support/rig';
import { until } from '../support/wait';

let rig;
let next = 0;
beforeAll(async () => {
  rig = await startRig({
    timeScale: 40,
    env: { RINGTRUE_MAX_CHANNELS: '3' },
    timing: { probeMs: 700, silenceMs: 1000, marginMs: 1000, requestMs: 1000 },
  });
  rig.simulator.behaviour.everyCallee = { is: 'busy' };
});
afterAll(() => rig.stop());

const openAlerts = async () =>
  (await rig.sql(`SELECT subject FROM alerts WHERE kind = 'dialing_held' AND cleared_at IS NULL`)).map(
    (row) => row.subject,
  );

test.each([
  ['bad_key', { keyRevoked: true }, { keyRevoked: false }],
  ['no_funds', { funded: false }, { funded: true }],
  [
    'carrier_down',
    { apiFault: (operation) => (operation === 'dial' ? 'server_error' : undefined) },
    { apiFault: undefined },
  ],
  ['silence', { fate: () => ({ sendAfterSecs: [] }) }, { fate: undefined }],
])(
  '%s stops the dialing, is probed with single calls, and passes unaided',
  async (cause, trouble, mended) => {
    const { behaviour, record } = rig.simulator;
    Object.assign(behaviour, trouble);
    const numbers = phones(30, 30 * next++);
    const id = await rig.start(numbers, {
      ring_secs: 5,
      retry: { max_attempts: 2, after: { failed: '0s' } },
    });
    const calls = async () => (await rig.calls()).filter((call) => call.campaign_id === id);

    await until(async () => (await openAlerts()).includes(cause), 'the alert');
    const probe = await until(
      async () => (await calls()).find((call) => call.probe && call.settled_at),
      'a probe',
    );
    expect((await calls()).filter((call) => call.admitted_at > probe.admitted_at && !call.probe)).toEqual([]);
    expect((await rig.api.get(`/campaigns/${id}`)).totals.remaining).toBeGreaterThan(10);

    Object.assign(behaviour, mended);
    await rig.finished(id);
    expect(await openAlerts()).toEqual([]);
    const rung = record.legs
      .filter((leg) => numbers.includes(leg.to) && leg.callee === 'busy')
      .map((leg) => leg.to);
    expect(new Set(rung).size).toBe(rung.length);
    expect(rung.length).toBeGreaterThan(22);
  },
);

test("a channel limit below ours slows the campaign, and costs nobody's attempt", async () => {
  Object.assign(rig.simulator.behaviour, { channelLimit: 1 });
  const rows = await rig.run(phones(8, 300));
  expect(rows.map((row) => [row.outcome, row.attempts])).toEqual(Array(8).fill(['busy', '1']));
  expect(await openAlerts()).toEqual(['channel_limit']);
});

test('a campaign whose every dial is refused is paused and says why, and the next is unaffected', async () => {
  const { behaviour } = rig.simulator;
  behaviour.channelLimit = Infinity;
  behaviour.apiFault = (operation) => (operation === 'dial' ? 'forbidden' : undefined);
  const id = await rig.start(phones(60, 400));
  const paused = await until(async () => {
    const campaign = await rig.api.get(`/campaigns/${id}`);
    return campaign.state === 'paused' && campaign.totals.live === 0 && campaign;
  });
  expect(paused.waiting.for).toBe('refusals');
  expect(paused.totals).toMatchObject({ remaining: 60, dials: 0 });
  expect(await rig.sql(`SELECT message FROM alerts WHERE kind = 'dials_refused'`)).toEqual([
    { message: expect.stringContaining('403 10010') },
  ]);

  behaviour.apiFault = undefined;
  expect(await rig.run(phones(1, 500))).toMatchObject([{ outcome: 'busy' }]);
  await rig.api.send('POST', `/campaigns/${id}/resume`);
  expect((await rig.finished(id)).totals.outcomes.busy).toBe(paused.totals.remaining);
});
