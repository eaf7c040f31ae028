import { text as readAll } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { storeRecovered } from '../../src/events/store';
import { inboxWorkflowId } from '../../src/platform/workflow-names';
import { readEvent } from '../../src/telnyx/events';
import { phone } from '../support/phones';
import { startRig } from '../support/rig';
import { until } from '../support/wait';
import { inbound, newTenant, settled } from './texting';

let rig;
beforeAll(async () => void (rig = await startRig({ env: { RINGTRUE_REPLIES_PER_SENDER: '3' } })));
afterAll(() => rig.stop());

const [ANN, BOB] = [phone(0), phone(1)];

async function forgetRedis() {
  const { redis } = rig.context;
  const prefix = redis.options.keyPrefix;
  await redis.del((await redis.keys(`${prefix}*`)).map((key) => key.slice(prefix.length)));
}

const recover = (events) =>
  storeRecovered(
    rig.context,
    events.map((event) => readEvent(Buffer.from(JSON.stringify(event)), rig.context.installation)),
  );

test('20 simultaneous posts of one message id, and one after a restart, are one row, one debit and one reply', async () => {
  const tenant = await newTenant(rig, { yes: 'Thank you.' });
  const again = () => inbound({ id: 'once', from: ANN, to: tenant.number, text: 'Yes' });
  const first = again();
  const replies = await Promise.all(
    Array.from({ length: 20 }, (_none, n) => rig.post(n % 2 ? first : again())),
  );
  await settled(rig);
  await forgetRedis();
  await rig.restart();
  replies.push(await until(() => rig.post(again())));
  await settled(rig);

  expect(replies.map(({ status }) => status)).toEqual(Array(21).fill(200));
  expect(await tenant.messages()).toMatchObject([
    { id: 'once', cost: '0.01', keyword: 'YES', twin_of: null },
  ]);
  expect(tenant.sent()).toMatchObject([{ to: ANN, text: 'Thank you.' }]);
  expect(await tenant.balance()).toBe('19.98');

  await until(async () => (await tenant.api.list('/messages/repeats')).length === 20, 'the repeats');
  const { stdout } = await rig.cli(['messages', 'repeats', 'export', '--tenant', tenant.id]);
  expect(parse(stdout, { columns: true, bom: true }).map(({ key }) => key)).toEqual(
    Array(20).fill('message:once'),
  );
});

test('a repeat that comes after its event was pruned still counts once', async () => {
  const tenant = await newTenant(rig);
  const id = await tenant.gets(ANN, 'Hello');
  await settled(rig);
  await rig.sql('DELETE FROM events');
  await forgetRedis();
  await tenant.gets(ANN, 'Hello', { id });
  await until(async () => (await tenant.api.list('/messages/repeats')).length === 1, 'the repeat');
  expect(await tenant.messages()).toHaveLength(1);
  expect(await tenant.balance()).toBe('19.99');
});

test('YES twice in a second is kept and forwarded twice, and charged and answered once', async () => {
  const tenant = await newTenant(rig, { yes: 'Thank you.' });
  await rig.sql(
    "INSERT INTO webhook_endpoints (id, tenant_id, url, secret, enabled) VALUES ($1, $1, '', '', false)",
    [tenant.id],
  );
  const [first, second] = [await tenant.gets(ANN, 'YES'), await tenant.gets(ANN, 'YES')];
  await settled(rig);

  const expected = [
    { id: first, text: 'YES', twin_of: null, cost: '0.01' },
    { id: second, text: 'YES', twin_of: first, cost: '0.00' },
  ];
  expect(await tenant.messages()).toMatchObject(expected);
  const forwarded = await rig.sql(
    "SELECT data FROM webhook_deliveries WHERE type = 'message.received' AND endpoint_id = $1 ORDER BY id",
    [tenant.id],
  );
  expect(forwarded.map(({ data }) => data)).toMatchObject(expected);
  expect(tenant.sent()).toHaveLength(1);

  const [{ fingerprint }] = await rig.sql('SELECT fingerprint FROM messages WHERE id = $1', [first]);
  const key = `fingerprint:${fingerprint.toString('hex')}`;
  expect(await rig.context.redis.get(key)).toBe(first);
  expect(await rig.context.redis.ttl(key)).toBeGreaterThan(0);
});

test("Postgres decides what is a twin, by the carrier's times and whatever Redis holds", async () => {
  const tenant = await newTenant(rig);
  const at = Date.now() - 600_000;
  const first = await tenant.gets(ANN, 'Hi', { at });
  await settled(rig);
  await tenant.gets(ANN, 'Hi', { at: at + 61_000 });
  await settled(rig);
  await forgetRedis();
  await tenant.gets(ANN, 'Hi', { at: at - 60_000 });
  await tenant.gets(BOB, 'Hi', { at });
  await settled(rig);
  expect((await tenant.messages()).map(({ twin_of }) => twin_of)).toEqual([null, null, first, null]);
  expect(await tenant.balance()).toBe('19.97');
});

test('a text to an empty wallet is stored and charged by the part, and gets no reply', async () => {
  const tenant = await newTenant(rig, { '*': 'Noted.' });
  await tenant.adjust('-20');
  await tenant.gets(ANN, 'A long one', { parts: 3 });
  await settled(rig);
  expect(await tenant.messages()).toMatchObject([
    { cost: '0.03', reply: { state: 'withheld', reason: 'The tenant is out of funds.' } },
  ]);
  expect(await tenant.balance()).toBe('-0.03');
  expect(tenant.sent()).toEqual([]);
});

test('a text to a number that nobody owns is kept for the operator, free and unanswered', async () => {
  const tenant = await newTenant(rig);
  await rig.api.send('PUT', '/keywords/*', { reply: 'Noted.' });
  const id = await tenant.gets(ANN, 'Anyone there?', { to: phone(900) });
  await settled(rig);
  expect(await rig.api.list('/messages', { only: 'unowned' })).toMatchObject([
    { id, unowned: true, cost: '0.00', reply: null },
  ]);
  expect(await tenant.messages()).toEqual([]);
  await expect(tenant.api.get(`/messages/${id}`)).rejects.toThrow('There is no message');
});

test('keywords match the whole text in any case, and Telnyx’s own answers get no second one', async () => {
  const tenant = await newTenant(rig, { 'Opening hours': '9 to 5.', help: 'Call us.', '*': 'Noted.' });
  await tenant.gets(phone(1), ' opening  HOURS, please? ');
  await tenant.gets(phone(2), 'What are your opening hours');
  await tenant.gets(phone(3), 'HELP', { autoresponse_type: 'HELP' });
  await tenant.gets('22395', 'Your code is 1234');
  await settled(rig);
  expect((await tenant.messages()).map(({ keyword, reply }) => [keyword, reply?.text])).toEqual([
    ['OPENING HOURS', '9 to 5.'],
    ['*', 'Noted.'],
    ['HELP', undefined],
    ['*', undefined],
  ]);
});

test.each([
  ['cancel', 'Done.', 'CANCEL means STOP'],
  ['wrong number', 'Sorry.', 'reads like an opt-out'],
  ['!!', 'Hm.', 'letters and digits'],
  ['long', 'ż'.repeat(700), '11 SMS parts'],
  ['empty', ' ', 'must not be empty'],
])('the keyword %j is refused with its cause', (keyword, reply, cause) =>
  expect(rig.api.send('PUT', `/keywords/${encodeURIComponent(keyword)}`, { reply })).rejects.toThrow(cause),
);

test('replies to a robot stop at the cap, and its later STOP still counts', async () => {
  const tenant = await newTenant(rig, { '*': 'Noted.' });
  const { messaging } = rig.simulator;
  messaging.statusOf = () => 'delivered';
  messaging.answerTo = ({ from, id }) => (from === tenant.number ? `Automatic reply to ${id}` : undefined);
  messaging.receive({ from: ANN, to: tenant.number, text: 'Hello' });
  await settled(rig);
  expect(tenant.sent()).toHaveLength(3);
  expect(await tenant.messages()).toHaveLength(4);
  await tenant.gets(ANN, 'revoke');
  expect(await tenant.optedOut()).toEqual([ANN]);
});

test('text stays text in the store, the terminal and a spreadsheet', async () => {
  const tenant = await newTenant(rig);
  await tenant.gets(ANN, '=2+3 \u001b[2J \0 \ud800 żółć');
  await settled(rig);
  const [{ id, text }] = await tenant.messages();
  expect(text).toBe('=2+3 \u001b[2J \ufffd \ufffd żółć');
  const [row] = parse(await readAll(await tenant.api.download('/messages/export')), {
    columns: true,
    bom: true,
  });
  expect(row).toMatchObject({ id, text: `'${text}`, needs_review: 'false' });
  const { stdout } = await rig.cli(['messages', 'list', '--tenant', tenant.id]);
  expect(stdout).toContain('=2+3  [2J');
});

test("a recovered backlog is drained unaided, another tenant's text does not wait for it, and the inbox then ends", async () => {
  const [busy, quiet] = [await newTenant(rig), await newTenant(rig)];
  const backlog = Array.from({ length: 1200 }, (_none, n) =>
    inbound({ from: ANN, to: busy.number, text: `Number ${n % 1100}` }),
  );
  const inbox = rig.context.temporal.workflow.getHandle(inboxWorkflowId(rig.context.installation, busy.id));

  // While its wallet is locked, the busy tenant's first batch cannot commit.
  const blocker = await rig.context.db.connect();
  await blocker.query('BEGIN');
  await blocker.query('SELECT FROM wallets WHERE tenant_id = $1 FOR UPDATE', [busy.id]);
  try {
    expect(await recover(backlog)).toHaveLength(1200);
    await until(() => inbox.describe(), 'the inbox to start');
    await quiet.gets(BOB, 'Me too');
    await until(async () => (await quiet.balance()) === '19.99', 'the other tenant');
  } finally {
    await blocker.query('ROLLBACK');
    blocker.release();
  }

  await settled(rig);
  expect(await busy.balance()).toBe('9.00');
  expect(await busy.messages({ only: 'twins' })).toHaveLength(100);
  expect(new Set((await busy.messages()).map(({ id }) => id)).size).toBe(1200);
  await until(async () => (await inbox.describe()).status.name === 'COMPLETED', 'the inbox to end');
});

test('texts whose inbox was terminated, with Redis emptied too, are handled unaided', async () => {
  const tenant = await newTenant(rig);
  await rig.restart(undefined, ['relay']);
  await until(() => tenant.gets(ANN, 'Still there?'));
  const { temporal, installation } = rig.context;
  await until(() => temporal.workflow.getHandle(inboxWorkflowId(installation, tenant.id)).terminate());
  await forgetRedis();
  await rig.restart();
  await settled(rig);
  expect(await until(tenant.balance)).toBe('19.99');
});
