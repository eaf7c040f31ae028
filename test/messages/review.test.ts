import { phone } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';
import { newTenant, settled } from './texting';

let rig;
beforeAll(async () => void (rig = await startRig({ behaviour: { everyCallee: LISTENER } })));
afterAll(() => rig.stop());

const [ANN, BOB] = [phone(0), phone(1)];
const decide = (tenant, id, opt_out) => tenant.api.send('POST', `/messages/${id}/review`, { opt_out });
const ago = (minutes) => ({ at: Date.now() - minutes * 60_000 });

test('a decision covers the same sender’s repeats, past and to come, and nothing else', async () => {
  const tenant = await newTenant(rig);
  const first = await tenant.gets(ANN, 'Wrong person', ago(9));
  await tenant.gets(ANN, 'wrong person!!', ago(8));
  const others = [await tenant.gets(ANN, 'Go away', ago(7)), await tenant.gets(BOB, 'Wrong person')];
  await decide(tenant, first, false);
  const repeat = await tenant.gets(ANN, 'WRONG PERSON', ago(6));
  expect((await tenant.messages({ only: 'review' })).map(({ id }) => id)).toEqual(others);
  expect(await tenant.api.get(`/messages/${repeat}`)).toMatchObject({
    decision: 'dismissed',
    opt_out: false,
  });

  await decide(tenant, first, true);
  await tenant.gets(ANN, 'START', ago(5));
  expect(await tenant.optedOut()).toEqual([]);
  await tenant.gets(ANN, 'Wrong person', ago(4));
  expect(await tenant.optedOut()).toEqual([ANN]);

  await rig.sql("UPDATE messages SET reviewed_at = reviewed_at - interval '25 hours'");
  const later = await tenant.gets(ANN, 'Wrong person');
  expect(await tenant.api.get(`/messages/${later}`)).toMatchObject({ needs_review: true, decision: null });
});

test('any text can be marked an opt-out, and taking that back leaves a real STOP standing', async () => {
  const tenant = await newTenant(rig);
  const stop = await tenant.gets(BOB, 'STOP', ago(9));
  const texts = [await tenant.gets(ANN, 'I have moved abroad'), await tenant.gets(BOB, 'Bye')];
  for (const id of texts)
    expect(await decide(tenant, id, true)).toMatchObject({
      decision: 'opt_out',
      opt_out: true,
      overridden_by: null,
    });
  expect(await tenant.optedOut()).toEqual([ANN, BOB]);
  for (const id of texts) await decide(tenant, id, false);
  expect(await tenant.optedOut()).toEqual([BOB]);
  await expect(decide(tenant, stop, false)).rejects.toThrow('plain opt-out');
  await decide(tenant, texts[0], true);
  expect(await tenant.optedOut()).toEqual([ANN, BOB]);
});

test('a decision that a later START, or the operator, overrides says so', async () => {
  const tenant = await newTenant(rig);
  const id = await tenant.gets(ANN, 'No more', ago(9));
  await tenant.gets(ANN, 'START', ago(8));
  const { stdout } = await rig.cli(['messages', 'review', id, '--opt-out']);
  expect(stdout).toContain('their later START overrides it');
  expect(await tenant.optedOut()).toEqual([]);

  const stop = await tenant.gets(BOB, 'STOP', ago(9));
  await rig.cli(['dnc', 'remove', BOB, '--force', '--tenant', tenant.id]);
  expect(await tenant.api.get(`/messages/${stop}`)).toMatchObject({ overridden_by: 'operator' });
});

test('an alert is open for as long as a tenant has reviews waiting', async () => {
  const tenant = await newTenant(rig);
  const open = async () =>
    (
      await rig.sql(
        "SELECT FROM alerts WHERE kind = 'reviews_waiting' AND subject = $1 AND cleared_at IS NULL",
        [tenant.id],
      )
    ).length;
  const id = await tenant.gets(ANN, 'Lose my number');
  await until(open, 'the alert');
  await decide(tenant, id, true);
  await until(async () => !(await open()), 'the alert to clear');
});

test('keywords ignore accents, and neither reactions nor our own numbers are answered', async () => {
  const tenant = await newTenant(rig, {
    si: 'Replaced.',
    Sí: 'Gracias.',
    horaires: '9 à 17.',
    '*': 'Noted.',
  });
  const other = await newTenant(rig);
  await tenant.gets(phone(1), 'SI');
  await tenant.gets(phone(2), 'Horàires, merci');
  await tenant.gets(phone(3), 'Liked “Reply STOP to opt out.”');
  await tenant.gets(other.number, 'Hello');
  await tenant.gets(phone(4), 'Cancel my appointment');
  await settled(rig);
  expect((await tenant.messages()).map(({ reply }) => reply?.text)).toEqual([
    'Gracias.',
    '9 à 17.',
    undefined,
    undefined,
    'Noted.',
  ]);
  expect(await tenant.optedOut()).toEqual([]);
  expect(await tenant.api.send('DELETE', '/keywords/si')).toMatchObject({ keyword: 'SÍ' });
});
