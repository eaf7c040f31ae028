import { audit } from '../../src/operations/audit/audit';
import { newTenant, settled } from '../messages/texting';
import { phones } from '../support/phones';
import { startRig } from '../support/rig';
import { until } from '../support/wait';

let rig, messaging;
const ends = new Map();
beforeAll(async () => {
  rig = await startRig({ timing: { probeMs: 300 } });
  ({ messaging } = rig.simulator);
  messaging.statusOf = ({ to }) => ends.get(to) ?? 'delivered';
});
afterAll(async () => {
  const findings = await audit(rig.context.db).finally(rig.stop);
  expect(findings).toEqual([]);
});

let used = 0;
const fresh = (count) => phones(count, (used += count) - count);

async function texter() {
  const tenant = await newTenant(rig);
  messaging.setup.profiles.set(tenant.number, tenant.id);
  const start = (contacts, more = {}) =>
    rig.start(contacts, {
      tenant: tenant.id,
      from: [tenant.number],
      message: undefined,
      text: 'Water is off.',
      ...more,
    });
  const run = async (contacts, more = {}) => {
    const id = await start(contacts, more);
    return { report: await rig.finished(id), rows: await rig.exported(id) };
  };
  return { ...tenant, start, run };
}
const waitsFor = (id, cause) =>
  until(async () => (await rig.api.get(`/campaigns/${id}`)).waiting?.for === cause, `a wait for ${cause}`);
const change = (id, what) => rig.api.send('POST', `/campaigns/${id}/${what}`);

test.concurrent('each row says what became of its text, and the totals have the cost', async () => {
  const tenant = await texter();
  const numbers = fresh(4);
  ends.set(numbers[1], 'delivery_unconfirmed').set(numbers[2], 'landline');
  await tenant.api.send('POST', '/do-not-call', { phones: [numbers[3]] });
  const { report, rows } = await tenant.run(numbers, { text: 'It’s off – sorry.' });
  expect(rows.map((row) => [row.outcome, row.text_state, row.reason])).toEqual([
    ['delivered', 'delivered', ''],
    ['sent', 'unconfirmed', ''],
    ['undelivered', 'undelivered', expect.stringMatching(/may be a landline \(40001/)],
    ['suppressed', '', 'on the do-not-call list'],
  ]);
  expect(report.totals).toMatchObject({ dials: 0, texts: { delivered: 1, unconfirmed: 1, undelivered: 1 } });
  expect(Number(report.totals.cost)).toBeGreaterThanOrEqual(0.02);
  expect(Number(await tenant.balance())).toBeCloseTo(20 - Number(report.totals.cost), 6);

  const again = await tenant.run(numbers.slice(0, 3), { text: 'It is back.' });
  expect(again.rows[2]).toMatchObject({ outcome: 'undelivered', text_state: 'withheld', cost: '0.00' });
  expect(tenant.sent().map(({ text }) => text)).toEqual([
    ...Array(3).fill("It's off - sorry.\nReply STOP to opt out."),
    ...Array(2).fill('It is back.'),
  ]);
});

test.concurrent('texts keep to their number’s pace, so a pause, a STOP and a cancel stop them', async () => {
  const tenant = await texter();
  const numbers = fresh(150);
  const id = await tenant.start(numbers);
  await until(() => tenant.sent().length >= 20, 'the first texts');
  await change(id, 'pause');
  const admitted = (await tenant.outgoing()).length;
  // One a carrier's second, which here is 50 ms, after a start of half a second's worth.
  expect(tenant.sent()[19].at - tenant.sent()[0].at).toBeGreaterThan(300);
  await tenant.gets(numbers[admitted], 'STOP');
  await until(
    async () => (await tenant.outgoing()).every(({ state }) => state === 'delivered'),
    'the reports',
  );
  const texted = () => tenant.sent().filter(({ text }) => text.startsWith('Water'));
  expect(texted()).toHaveLength(admitted);

  await change(id, 'resume');
  await until(() => texted().length > admitted + 2, 'more texts');
  await change(id, 'cancel');
  const { totals } = await rig.finished(id);
  expect(totals.outcomes).toEqual({
    delivered: texted().length,
    suppressed: 1,
    cancelled: 149 - texted().length,
  });
  expect(texted().length).toBeLessThan(149);
});

test.concurrent('out of funds it waits, and a top-up reaches everyone once', async () => {
  const tenant = await texter();
  await tenant.adjust('-19.965');
  const numbers = fresh(8);
  const id = await tenant.start(numbers);
  await waitsFor(id, 'funds');
  expect([tenant.sent().length, await tenant.balance()]).toEqual([3, '0.005']);
  await rig.api.send('POST', `/tenants/${tenant.id}/topups`, { amount: '1', reference: 'more' });
  expect((await rig.finished(id)).totals.outcomes).toEqual({ delivered: 8 });
  expect(
    tenant
      .sent()
      .map(({ to }) => to)
      .sort(),
  ).toEqual(numbers.toSorted());
});

test.concurrent.each(['profile_disabled', 'no_10dlc'])('%s is a wait that uses nobody up', async (fault) => {
  const tenant = await texter();
  const set = (on) =>
    fault === 'no_10dlc'
      ? messaging.setup.unregistered[on ? 'add' : 'delete'](tenant.number)
      : (messaging.setup.profile(tenant.id).enabled = !on);
  set(true);
  const numbers = fresh(25);
  const id = await tenant.start(numbers);
  await waitsFor(id, 'texts_held');
  set(false);
  expect((await rig.finished(id)).totals).toMatchObject({ outcomes: { delivered: 25 }, cost: '0.25' });
  const arrived = tenant.sent().filter(({ status }) => status === 'delivered');
  expect(arrived.map(({ to }) => to).sort()).toEqual(numbers.toSorted());
});

test.concurrent('a text that was held does not go after a cancel, nor outside calling hours', async () => {
  const tenant = await texter();
  const profile = messaging.setup.profile(tenant.id);
  profile.enabled = false;
  const [cancelled, closed] = [await tenant.start(fresh(2)), await tenant.start(fresh(2))];
  await waitsFor(cancelled, 'texts_held');
  await change(cancelled, 'cancel');
  const skip = [-1, 0, 1].map((days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10));
  const calling_hours = { days: ['mon'], from: '10:00', to: '17:00', skip };
  await rig.sql(`UPDATE contacts SET zones = 'America/New_York' WHERE campaign_id = $1`, [closed]);
  await rig.sql('UPDATE campaigns SET definition = definition || $2 WHERE id = $1', [
    closed,
    { calling_hours },
  ]);
  await waitsFor(closed, 'calling_hours');
  expect((await rig.finished(cancelled)).totals.outcomes).toEqual({ cancelled: 2 });

  profile.enabled = true;
  await tenant.run(fresh(1), { text: 'Mended.' });
  expect(tenant.sent().map(({ text }) => text)).toEqual([expect.stringMatching(/^Mended/)]);
});

test.concurrent('a run of spam blocks pauses it', async () => {
  const tenant = await texter();
  const numbers = fresh(150);
  for (const number of numbers) ends.set(number, 'spam_for_good');
  const id = await tenant.start(numbers);
  await waitsFor(id, 'spam');
  expect(tenant.sent().length).toBeLessThan(150);
});

test('a text that waits for review holds an automatic reply, but not the confirmation of an opt-out', async () => {
  const tenant = await newTenant(rig, { HOURS: 'We open at 9.' });
  const [from] = fresh(1);
  await tenant.gets(from, 'We must stop this closure');
  await tenant.gets(from, 'hours');
  await settled(rig);
  await tenant.gets(from, 'stop texting me');
  await settled(rig);
  expect(await tenant.outgoing()).toMatchObject([
    { kind: 'reply', state: 'withheld', cause: 'awaits_review' },
    { kind: 'confirmation', state: 'delivered' },
  ]);
});
