import { audit } from '../../src/operations/audit/audit';
import { streaksIn } from '../../src/reconcile/turned-away';
import { CALLER_ID, phone, phones } from '../support/phones';
import { startRig } from '../support/rig';
import { until } from '../support/wait';

/** Latest first: x is a 403, o got through and ? is still up. Capitals come from a second caller id. */
const dialsOf = (fates, numbers = 100) =>
  [...fates].map((fate, nth) => ({
    callerId: /[XO]/.test(fate) ? 'second' : 'first',
    phone: phone(nth % numbers),
    fate: { x: 'forbidden', o: 'got_through', '?': 'unheard' }[fate.toLowerCase()],
  }));

test.each([
  ['xxx', 100, []],
  ['xxxxxxxxxoxxxxxxxxx', 100, []],
  ['xxxxxxxxxxxx', 3, []],
  ['xxxxx??xxxxxo', 100, [[10, true]]],
  ['xOxOxOxOxOxOxOxOxOxO', 100, [[10, true]]],
  ['xoxxxxxxxxxxx', 100, [[11, false]]],
])('the streaks in %s, over %i numbers', (fates, numbers, expected) =>
  expect(streaksIn(dialsOf(fates, numbers)).map(({ dials, unbroken }) => [dials.length, unbroken])).toEqual(
    expected,
  ),
);

describe('on an installation', () => {
  let rig;
  beforeAll(async () => {
    rig = await startRig({
      timeScale: 40,
      env: { RINGTRUE_MAX_CHANNELS: '3' },
      timing: { probeMs: 500, watchMs: 100, lateEventsMs: 1500 },
    });
  });
  afterAll(() => rig.stop());
  const alerts = () => rig.sql(`SELECT subject, cleared_at FROM alerts WHERE kind = 'dialing_held'`);

  test('a few far ends that refuse us hold nobody back, and their attempts count', async () => {
    rig.simulator.behaviour.everyCallee = { is: 'forbidden', ringSecs: 10 };
    const rows = await rig.run(phones(6));
    expect(rows.map(({ attempts }) => attempts)).toEqual(Array(6).fill('1'));
    expect(await alerts()).toEqual([]);
  });

  test('a caller id whose every dial is turned away is held alone, and costs nobody an attempt', async () => {
    const { behaviour, record } = rig.simulator;
    const refused = phone(90);
    Object.assign(behaviour, { everyCallee: { is: 'busy' }, refusals: [{ code: 'D51', from: refused }] });
    behaviour.quirks.limitRefusal = 'hangup';
    const id = await rig.start(phones(20, 10), { from: [refused] });
    await until(async () => (await alerts()).length > 0, 'the alert');
    expect(await alerts()).toEqual([{ subject: `turned_away ${refused}`, cleared_at: null }]);
    expect(await rig.run(phones(4, 40), { from: [CALLER_ID] })).toMatchObject(
      Array(4).fill({ outcome: 'busy' }),
    );

    behaviour.refusals = [];
    expect((await rig.finished(id)).totals).toMatchObject({ dials: 20, outcomes: { busy: 20 } });
    expect(record.legs.filter(({ from, callee }) => from === refused && callee === 'busy')).toHaveLength(20);
    expect(await alerts()).toMatchObject([{ cleared_at: expect.any(Date) }]);
    expect(await audit(rig.context.db)).toEqual([]);
  });
});
