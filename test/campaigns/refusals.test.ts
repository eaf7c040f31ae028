import { audit } from '../../src/operations/audit/audit';
import { newTenant } from '../billing/support';
import { CALLER_ID, phone, phones } from '../support/phones';
import { startRig } from '../support/rig';
import { until } from '../support/wait';

const SECOND_ID = '+12025550199';
const CANADIANS = ['+14165550101', '+14165550102', '+14165550103'];

let rig;
let next = 0;
const fresh = (count) => phones(count, (next += count) - count);

beforeAll(async () => {
  rig = await startRig({
    timeScale: 50,
    env: { RINGTRUE_MAX_CHANNELS: '3' },
    timing: { probeMs: 700 },
    behaviour: { everyCallee: { is: 'busy' } },
  });
});
afterEach(() => (rig.simulator.behaviour.refusals = []));
afterAll(async () => {
  const breaches = await audit(rig.context.db).finally(rig.stop);
  expect(breaches).toEqual([]);
});

const refuse = (...refusals) => (rig.simulator.behaviour.refusals = refusals);
const alerts = async () =>
  (await rig.sql(`SELECT message FROM alerts WHERE kind = 'dialing_held' AND cleared_at IS NULL`)).map(
    ({ message }) => message,
  );
const waiting = (id, cause) =>
  until(async () => {
    const campaign = await rig.api.get(`/campaigns/${id}`);
    return campaign.waiting?.for === cause && campaign;
  }, `a wait for ${cause}`);

/** Mends the trouble, and sees that each person is rung once, on their one attempt. */
async function expectAllRung(id, numbers) {
  refuse();
  await rig.finished(id);
  expect((await rig.exported(id)).map((row) => [row.outcome, row.attempts])).toEqual(
    numbers.map(() => ['busy', '1']),
  );
  const rung = rig.simulator.record.legs.map(({ to }) => to).filter((to) => numbers.includes(to));
  expect(rung.sort()).toEqual(numbers.toSorted());
  expect(await alerts()).toEqual([]);
}

test.each([
  ['D7', 'spend_limit', 'with_telnyx_error'],
  ['D17', 'no_funds', 'numeric_code'],
  ['D38', 'bad_setup', 'detail_only'],
  ['D60', 'account_level', 'documented'],
])('%s holds the whole account as %s, and uses nobody up (%s)', async (code, cause, body) => {
  rig.simulator.behaviour.quirks.refusalBody = body;
  refuse({ code });
  const numbers = fresh(10);
  const id = await rig.start(numbers);
  expect((await waiting(id, cause)).totals.remaining).toBe(10);
  expect(await alerts()).toEqual([expect.stringContaining(code)]);
  await expectAllRung(id, numbers);
});

test('a country that is not allowed holds back only its own people', async () => {
  refuse({ code: 'D13', to: '+1416' });
  const numbers = [...CANADIANS, ...fresh(6)];
  const id = await rig.start(numbers, { allow_countries: ['CA'] });
  await until(async () => (await waiting(id, 'country_not_allowed')).totals.outcomes.busy === 6);
  expect(await alerts()).toEqual([expect.stringMatching(/^Dialing to CA is held back.*Add it.*D13/)]);
  await expectAllRung(id, numbers);
});

test("one tenant's refused caller id holds up nobody else, not even its own other number", async () => {
  const tenant = await newTenant(rig, { balance: '20' });
  refuse({ code: 'D51', from: tenant.number }, { code: 'D54', from: SECOND_ID });
  const [held, others] = [fresh(5), fresh(12)];
  const id = await rig.start(held, { tenant: tenant.id, from: [tenant.number] });
  await waiting(id, 'caller_id_refused');

  const rows = await rig.run(others, { from: [CALLER_ID, SECOND_ID] });
  expect(rows.map((row) => [row.outcome, row.attempts])).toEqual(others.map(() => ['busy', '1']));
  expect(await rig.sql(`SELECT subject FROM dial_gate ORDER BY 1`)).toEqual(
    [tenant.number, SECOND_ID].sort().map((subject) => ({ subject })),
  );
  await rig.sql(`UPDATE dial_gate SET next_probe_at = now() WHERE subject = $1`, [SECOND_ID]);
  refuse({ code: 'D51', from: tenant.number });
  await rig.run(fresh(1), { from: [SECOND_ID] });
  await expectAllRung(id, held);
});

test('a number that costs too much waits by itself, and only a bad or barred one is used up', async () => {
  const [dear, invalid, barred, plain] = fresh(4);
  refuse({ code: 'D24', to: dear }, { code: 'D11', to: invalid }, { code: 'D58', to: barred });
  const id = await rig.start([dear, invalid, barred, plain]);
  await until(async () => (await waiting(id, 'numbers_refused')).totals.remaining === 1);
  const [row] = await rig.api.list(`/campaigns/${id}/contacts`);
  expect(row).toMatchObject({ attempts: 0, outcome: null });
  expect((await alerts()).join()).not.toContain(dear);

  refuse();
  await rig.finished(id);
  expect((await rig.exported(id)).map(({ outcome }) => outcome)).toEqual([
    'busy',
    'invalid_number',
    'invalid_number',
    'busy',
  ]);
});

test('a single call that is refused is made once the trouble has passed', async () => {
  refuse({ code: 'D17' });
  const to = phone(500);
  const call = { to, from: CALLER_ID, message: 'Ready.', calling_hours: 'any', retry: { max_attempts: 1 } };
  const { id } = await rig.api.send('POST', '/calls', call);
  await waiting(id, 'no_funds');
  await expectAllRung(id, [to]);
});
