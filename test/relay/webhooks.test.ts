import { readSettings } from '../../src/platform/settings';
import { MAX_WEBHOOK_BYTES } from '../../src/relay/relay';
import { startRoles } from '../../src/roles/roles';
import { webhook } from '../support/events';
import { startRig } from '../support/rig';
import { until } from '../support/wait';

let rig;
beforeAll(async () => (rig = await startRig({ roles: ['relay', 'api'] })));
afterAll(() => rig.stop());

const stored = (id) => rig.sql('SELECT * FROM events WHERE event_id = $1', [id]);
const count = async () => (await rig.sql('SELECT count(*) FROM events'))[0].count;
const signed = (body, timestamp?) => rig.simulator.signer.headersFor(body, timestamp);

test('the signature is over the bytes as sent', async () => {
  const sent = `${JSON.stringify(webhook('call.hold', { note: 'NOTE' }, { id: 'spelled' }), null, 2).replace('NOTE', 'caf\\u00e9 \\/')}\n`;
  expect((await rig.post(JSON.stringify(JSON.parse(sent)), signed(sent))).status).toBe(401);
  expect(await stored('spelled')).toEqual([]);

  expect((await rig.post(sent)).status).toBe(200);
  expect((await stored('spelled'))[0].body.toString()).toBe(sent);
});

const good = JSON.stringify(webhook('call.hold'));
const hourAgo = Math.floor(Date.now() / 1000) - 3600;

test.each([
  ['a timestamp that is no number', good, () => signed(good, 'soon'), 401, /timestamp/],
  ['a timestamp an hour old', good, () => signed(good, hourAgo), 401, /timestamp/],
  ['a timestamp an hour ahead', good, () => signed(good, hourAgo + 7200), 401, /timestamp/],
  ['an empty signature', good, () => ({ 'telnyx-signature-ed25519': '' }), 401, /signature/],
  ['a short signature', good, () => ({ 'telnyx-signature-ed25519': 'AAAA' }), 401, /signature/],
  ['no body', '', () => ({}), 400, /not JSON/],
  ['a body that is not JSON', '{"data":', () => ({}), 400, /not JSON/],
  ['a version 1 webhook', '{"event_type":"call_hangup","id":"x","payload":{}}', () => ({}), 400, /version/],
  ['an event with no id', good.replace('"id"', '"ID"'), () => ({}), 400, /data\.id/],
  [
    'an impossible date',
    good.replace(/"occurred_at":"[^"]*"/, '"occurred_at":"2027-02-31T00:00:00Z"'),
    () => ({}),
    400,
    /occurred_at/,
  ],
  [
    'a body over the limit',
    JSON.stringify(webhook('call.hold', { pad: 'x'.repeat(MAX_WEBHOOK_BYTES) })),
    () => ({}),
    413,
    /262144/,
  ],
])('%s is refused, and nothing is stored', async (_name, body, headers, status, cause) => {
  const before = await count();
  const reply = await rig.post(body, headers());
  expect([reply.status, (await reply.json()).error]).toEqual([status, expect.stringMatching(cause)]);
  expect(await count()).toBe(before);
});

test.each([
  ['unset', undefined],
  ['31 bytes', Buffer.alloc(31).toString('base64')],
  ['not base64', `${'!'.repeat(43)}=`],
])('the relay does not start with a public key that is %s', async (_name, key) => {
  await expect(async () =>
    startRoles(readSettings({ ...rig.env, TELNYX_PUBLIC_KEY: key }), ['relay']),
  ).rejects.toThrow(/TELNYX_PUBLIC_KEY/);
});

test('any text is storable', async () => {
  const odd = 'nul \u0000, half a pair \ud83d, quote \' " \\ and 📞';
  const events = [
    webhook('call.hangup', {
      call_control_id: odd,
      call_leg_id: 7,
      client_state: odd,
      hangup_cause: odd,
      sip_hangup_cause: null,
    }),
    webhook('call.dtmf.received', { digit: '\u0000' }),
    webhook(odd, [odd], { id: odd }),
  ];
  const before = await count();
  for (const event of events) expect((await rig.post(event)).status).toBe(200);
  expect(await count()).toBe(before + 3);
  expect(JSON.parse((await stored(events[0].data.id))[0].body)).toEqual(events[0]);
});

test('a repeat is dropped by Postgres, then by Redis, and by Postgres again once Redis has forgotten', async () => {
  const event = webhook('call.hold');
  const again = (attempt) => rig.post({ ...event, meta: { attempt } }).then((reply) => reply.status);
  const droppedBy = async () =>
    (await rig.sql('SELECT dropped_by FROM event_repeats WHERE key = $1 ORDER BY id', [event.data.id])).map(
      (row) => row.dropped_by,
    );

  expect(await Promise.all(Array.from({ length: 20 }, (_none, n) => again(n)))).toEqual(Array(20).fill(200));
  await until(() => rig.context.redis.exists(`seen:${event.data.id}`));
  await until(async () => (await droppedBy()).length === 19);
  expect(await again(21)).toBe(200);
  await rig.context.redis.del(`seen:${event.data.id}`);
  expect(await again(22)).toBe(200);

  await until(async () => (await droppedBy()).length === 21);
  expect((await droppedBy()).slice(-2)).toEqual(['redis', 'postgres']);
  expect(await stored(event.data.id)).toHaveLength(1);
});
