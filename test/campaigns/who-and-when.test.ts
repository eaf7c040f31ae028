import { DateTime } from 'luxon';
import { WEEKDAYS } from '../../src/permission/hours';
import { phone, phones } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';
import { draft, planOf, start } from './drafts';

const HOUR_MS = 3_600_000;

let rig;
const callees = new Map();
beforeAll(async () => {
  const callee = (to, attempt) => ({ ...LISTENER, ...callees.get(to)?.[attempt - 1] });
  rig = await startRig({ timeScale: 40, behaviour: { callee } });
});
afterAll(() => rig.stop());

const legsTo = (...numbers) => rig.simulator.record.legs.filter(({ to }) => numbers.includes(to));
const waitingOf = (id, cause) =>
  until(async () => {
    const { waiting } = await rig.api.get(`/campaigns/${id}`);
    return waiting?.for === cause && waiting;
  }, `a wait for ${cause}`);

/** A zone in which it is now this hour of the day. */
function zoneAt(hour) {
  const east = ((hour - new Date().getUTCHours() + 36) % 24) - 12;
  return `Etc/GMT${east > 0 ? '-' : '+'}${Math.abs(east)}`;
}
const DAYTIME = { days: WEEKDAYS, from: '09:00', to: '20:00' };
const nextNineIn = (zone, days = 0) =>
  DateTime.now().setZone(zone).plus({ days }).set({ hour: 9 }).startOf('hour').toUTC().toISO();

test('one cap covers busy, no answer and congestion', async () => {
  callees.set(phone(0), [{ is: 'busy' }, { is: 'no_answer' }, { is: 'congestion' }]);
  const retry = { max_attempts: 2, after: { busy: '0s', no_answer: '0s', failed: '0s' } };
  expect(await rig.run([phone(0)], { retry })).toMatchObject([{ outcome: 'no_answer', attempts: '2' }]);
  expect(legsTo(phone(0))).toHaveLength(2);
});

test('a retry that would come after the end closes the contact, and the campaign finishes', async () => {
  callees.set(phone(1), [{ is: 'no_answer' }]);
  const rows = await rig.run([phone(1)], { end_at: '+30m', retry: { after: { no_answer: '2h' } } });
  expect(rows).toMatchObject([{ outcome: 'no_answer', attempts: '1' }]);
});

test('a timezone column decides who is called now, and the campaign says until when the others wait', async () => {
  const [day, night] = [zoneAt(12), zoneAt(3)];
  const file = `phone,Time Zone\n${phone(2)},${night}\n${phone(3)},${day}\n${phone(4)},Atlantis\n`;
  const id = await rig.start(file, { calling_hours: DAYTIME });

  expect(await waitingOf(id, 'calling_hours')).toMatchObject({
    why: expect.stringContaining('Calling hours'),
    until: nextNineIn(night),
  });
  expect(await rig.exported(id)).toMatchObject([
    { outcome: '', attempts: '0' },
    { outcome: 'delivered' },
    { outcome: 'suppressed', reason: 'the timezone is not a name like America/New_York' },
  ]);
});

test('a channel that frees after the window has closed is not used, and no attempt is spent', async () => {
  const zone = zoneAt(12);
  const file = `phone,timezone\n${phone(5)},${zone}\n${phone(6)},${zone}\n`;
  const message = 'This is a long notice. '.repeat(60);
  const id = await rig.start(file, { calling_hours: DAYTIME, max_channels: 1, message });
  await until(() => legsTo(phone(5)).length, 'the first dial');
  // The clock cannot be moved, so the window's end is.
  await rig.sql(
    `UPDATE campaigns SET definition = jsonb_set(definition, '{calling_hours,to}', '"12:00"') WHERE id = $1`,
    [id],
  );

  expect((await waitingOf(id, 'calling_hours')).until).toBe(nextNineIn(zone, 1));
  expect(await rig.exported(id)).toMatchObject([{ outcome: 'delivered' }, { outcome: '', attempts: '0' }]);
});

test('a campaign waits for its start, and says so', async () => {
  const id = await rig.start([phone(7)], { start_at: '+8h' });
  const { until: time } = await waitingOf(id, 'start');
  expect(Math.abs(Date.parse(time) - Date.now() - 8 * HOUR_MS)).toBeLessThan(60_000);
  expect(legsTo(phone(7))).toEqual([]);
});

test('a fourth call in 24 hours waits, across campaigns, unless it is urgent', async () => {
  for (const message of ['One.', 'Two.', 'Three.']) await rig.run([phone(8)], { message });
  const [first] = await rig.sql('SELECT admitted_at FROM calls WHERE phone = $1 ORDER BY 1', [phone(8)]);

  const { until: time } = await waitingOf(await rig.start([phone(8)], { message: 'Four.' }), 'retry');
  expect(Date.parse(time)).toBeCloseTo(first.admitted_at.getTime() + 24 * HOUR_MS, -2);
  expect(legsTo(phone(8))).toHaveLength(3);
  expect(await rig.run([phone(8)], { urgent: true })).toMatchObject([{ outcome: 'delivered' }]);
});

test('an urgent campaign calls at night, and lists those who opted out', async () => {
  await rig.sql(`INSERT INTO do_not_call (phone, tenant_id, source) VALUES ($1, 'default', 'text')`, [
    phone(10),
  ]);
  const file = `phone,timezone\n${phone(9)},${zoneAt(3)}\n${phone(10)},${zoneAt(3)}\n`;
  const id = await draft(rig, file, { calling_hours: DAYTIME, urgent: true });
  expect((await planOf(rig, id)).opted_out).toMatchObject([{ line: 3, phone: phone(10) }]);
  await start(rig, id);
  expect((await rig.finished(id)).totals.outcomes).toEqual({ delivered: 1, suppressed: 1 });
});

test("an urgent campaign has first claim on the tenant's channels", async () => {
  const routine = await rig.start(phones(90, 100));
  await until(() => legsTo(phone(100)).length, 'the routine campaign to dial');
  const urgent = await rig.start(phones(20, 200), { urgent: true });
  await rig.finished(urgent);
  await rig.api.send('POST', `/campaigns/${routine}/cancel`);
  await rig.finished(routine);

  const order = (await rig.calls()).map(({ campaign_id }) => campaign_id);
  const between = order.slice(order.indexOf(urgent), order.lastIndexOf(urgent));
  expect(between.filter((id) => id === routine)).toEqual([]);
  expect((await rig.api.get(`/campaigns/${routine}`)).totals.outcomes.cancelled).toBeGreaterThan(0);
});

test('two patients with one phone are both called, never at once', async () => {
  const file = `name,phone\nAda,${phone(11)}\nBen,${phone(11)}\nAda,${phone(11)}\n`;
  const rows = await rig.run(file, { message: 'For {{name}}.' });
  expect(rows.map(({ outcome }) => outcome)).toEqual(['delivered', 'delivered', 'duplicate']);
  const [first, second] = legsTo(phone(11));
  expect([first, second].map(({ speeches }) => speeches[0].content)).toEqual(['For Ada.', 'For Ben.']);
  expect(second.startedAt).toBeGreaterThanOrEqual(first.endedAt);
});

test('file order is dial order, across time zones', async () => {
  const numbers = [17, 13, 16, 12, 15, 14].map(phone);
  const file = `phone,timezone\n${numbers.map((number, n) => `${number},${zoneAt(11 + (n % 3))}\n`).join('')}`;
  await rig.run(file, { calling_hours: DAYTIME, max_channels: 1 });
  expect(legsTo(...numbers).map(({ to }) => to)).toEqual(numbers);
});

test('channels and pace can be changed while it runs', async () => {
  const numbers = phones(12, 300);
  const id = await rig.start(numbers, {
    max_channels: 1,
    dials_per_second: 0.01,
    message: 'A longer notice. '.repeat(40),
  });
  await until(() => legsTo(...numbers)[0]?.endedAt, 'the first call to end');
  expect(legsTo(...numbers)).toHaveLength(1);

  await rig.api.send('PATCH', `/campaigns/${id}`, { max_channels: 3, dials_per_second: null });
  await rig.finished(id);
  const legs = legsTo(...numbers);
  const upAt = (time) => legs.filter(({ startedAt, endedAt }) => startedAt <= time && time < endedAt).length;
  expect(Math.max(...legs.map(({ startedAt }) => upAt(startedAt)))).toBe(3);
  await expect(rig.api.send('PATCH', `/campaigns/${id}`, { max_channels: 2 })).rejects.toThrow(
    'it is finished',
  );
});
