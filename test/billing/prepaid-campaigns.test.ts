import { phone, phones } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';
import { newTenant } from './support';

let rig;
beforeAll(async () => {
  const env = { RINGTRUE_ACTIVATION_USD: '0.10', RINGTRUE_MAX_CHANNELS: '4' };
  rig = await startRig({ timeScale: 40, env, behaviour: { everyCallee: LISTENER } });
});
afterAll(() => rig.stop());

/** Every answered call costs 0.04, which is also its worst case. */
const FLAT = '0.004,600,600,0';
/** Well short of the minute after which a sleeping campaign looks again by itself. */
const WOKEN_MS = 30_000;

const waitsFor = (id, cause) =>
  until(async () => {
    const campaign = await rig.api.get(`/campaigns/${id}`);
    return campaign.waiting?.for === cause && campaign;
  }, `a wait for ${cause}`);
const legsOf = ({ number }) => rig.simulator.record.legs.filter(({ from }) => from === number);
const peakOf = (legs) =>
  Math.max(
    ...legs.map(
      (leg) =>
        legs.filter((other) => other.startedAt <= leg.startedAt && other.endedAt > leg.startedAt).length,
    ),
  );

test('0.10 pays for two calls at a time; the campaign then says that it waits, and a top-up resumes it', async () => {
  const tenant = await newTenant(rig, { balance: '0.10', rate: FLAT });
  const busy = phones(6);
  rig.simulator.behaviour.callee = (to) => (busy.includes(to) ? { is: 'busy' } : undefined);
  const id = await tenant.start(phones(25));

  const { state, waiting, totals } = await waitsFor(id, 'funds');
  expect([state, waiting.why]).toEqual(['waiting', expect.stringContaining('Top it up')]);
  expect(totals).toMatchObject({ dials: 8, live: 0, cost: '0.08' });
  expect(peakOf(legsOf(tenant))).toBeLessThanOrEqual(2);
  expect(await tenant.show()).toMatchObject({ balance: '0.02', held: '0.00' });

  await tenant.topUp('0.66', 'second');
  expect((await rig.finished(id, WOKEN_MS)).totals).toMatchObject({ dials: 25, cost: '0.76' });
  const balances = (await tenant.statement()).map(({ balance }) => Number(balance));
  expect([Math.min(...balances), balances.at(-1)]).toEqual([0, 0]);
});

test('the last of a balance is spent on a call with a shorter time limit', async () => {
  const tenant = await newTenant(rig, { balance: '0.40' });
  const { totals } = await rig.finished(
    await tenant.start([phone(30)], { keys: { 2: { transfer: phone(31) } } }),
  );
  expect(totals.outcomes).toEqual({ delivered: 1 });
  expect(legsOf(tenant).map(({ timeLimitSecs }) => timeLimitSecs)).toEqual([300]);
});

test('a campaign waits for activation, for the end of a suspension and for a rate it can pay, and each wakes it', async () => {
  const tenant = await newTenant(rig, { balance: '0.05', rate: '9,60,60,0' });
  const id = await tenant.start([phone(40)]);
  await waitsFor(id, 'tenant');
  await tenant.topUp('0.05', 'second');
  await waitsFor(id, 'funds');
  await rig.api.send('POST', `${tenant.path}/suspend`);
  await tenant.topUp('0.05', 'third');
  await waitsFor(id, 'tenant');
  await rig.api.send('POST', `${tenant.path}/resume`);
  await until(
    async () => (await rig.api.get(`/campaigns/${id}`)).waiting?.for === 'funds',
    'the resume',
    WOKEN_MS,
  );
  expect(legsOf(tenant)).toEqual([]);
  await tenant.importRates(`prefix,per_minute,first_secs,next_secs,per_sms\n1,${FLAT}`);
  expect((await rig.finished(id, WOKEN_MS)).totals.dials).toBe(1);
});

test("a tenant's channel limit holds across its campaigns", async () => {
  const tenant = await newTenant(rig, { balance: '5', max_channels: 1 });
  const ids = [await tenant.start(phones(2, 50)), await tenant.start(phones(2, 55))];
  await Promise.all(ids.map((id) => rig.finished(id)));
  expect([legsOf(tenant).length, peakOf(legsOf(tenant))]).toEqual([4, 1]);
});

test('a new tenant gets half of the channels behind two long lists, which share the other half', async () => {
  const [large, small] = [await newTenant(rig, { balance: '50' }), await newTenant(rig, { balance: '50' })];
  const long = [await large.start(phones(400, 100)), await large.start(phones(400, 500))];
  await until(() => legsOf(large).length >= 8, 'the long lists to take every channel');
  const short = await small.start(phones(20, 900));
  await rig.finished(short);
  for (const id of long) await rig.api.send('POST', `/campaigns/${id}/cancel`);
  await Promise.all(long.map((id) => rig.finished(id)));

  // The time for which each had channels, from the new campaign's start to its last dial.
  const shares = await rig.sql(
    `WITH span AS (SELECT min(started_at) AS since, max(admitted_at) AS till FROM calls, campaigns c WHERE c.id = $1 AND campaign_id = $1)
     SELECT campaign_id, extract(epoch FROM sum(least(settled_at, till) - greatest(admitted_at, since))) AS secs
     FROM calls, span WHERE settled_at > since AND admitted_at < till GROUP BY 1`,
    [short],
  );
  const total = shares.reduce((sum, { secs }) => sum + secs, 0);
  const shareOf = (id) => shares.find(({ campaign_id }) => campaign_id === id).secs / total;
  expect(Math.abs(shareOf(short) - 0.5)).toBeLessThan(0.12);
  for (const id of long) expect(Math.abs(shareOf(id) - 0.25)).toBeLessThan(0.12);
  expect(rig.simulator.record.peakLive).toBe(4);
});
