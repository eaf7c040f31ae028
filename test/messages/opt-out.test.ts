import { once } from 'node:events';
import { createServer } from 'node:net';
import { CALLER_ID, phone } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';
import { inbound, newTenant, settled } from './texting';

let rig;
beforeAll(async () => void (rig = await startRig({ behaviour: { everyCallee: LISTENER } })));
afterAll(() => rig.stop());

const ANN = phone(0);

test('STOP and its relatives opt out at once; a text that only mentions it is flagged for review', async () => {
  const [tenant, other] = [await newTenant(rig, { '*': 'Noted.' }), await newTenant(rig)];
  const stops = [' stop ', 'Stop!', 'STOP, thanks', 'opt out', 'revoke'];
  for (const [n, text] of stops.entries()) await tenant.gets(phone(n), text);
  const unclear = await tenant.gets(phone(9), 'We must stop this closure');
  const meant = await tenant.gets(phone(10), 'I want all this to stop');
  expect(await tenant.optedOut()).toEqual(stops.map((_text, n) => phone(n)));
  expect(await other.optedOut()).toEqual([]);

  await settled(rig);
  expect(await tenant.messages({ only: 'review' })).toMatchObject([
    { id: unclear, needs_review: true, reply: null },
    { id: meant },
  ]);
  expect((await rig.cli(['messages', 'review', unclear, '--dismiss'])).code).toBe(0);
  await expect(other.api.send('POST', `/messages/${meant}/review`, { opt_out: true })).rejects.toThrow(
    'There is no message',
  );
  await tenant.api.send('POST', `/messages/${meant}/review`, { opt_out: true });
  expect(await tenant.messages({ only: 'review' })).toEqual([]);
  expect((await tenant.optedOut()).slice(stops.length)).toEqual([phone(10)]);
});

test("the latest by the carrier's time wins in any order of arrival, and STOP wins a tie", async () => {
  const tenant = await newTenant(rig);
  const at = Date.now() - 600_000;
  const stories = [
    [
      ['STOP', 1],
      ['START', 2],
    ],
    [
      ['START', 2],
      ['STOP', 1],
    ],
    [
      ['START', 1],
      ['STOP', 2],
    ],
    [
      ['STOP', 2],
      ['START', 1],
    ],
    [
      ['STOP', 1],
      ['START', 1],
    ],
    [
      ['START', 1],
      ['STOP', 1],
    ],
    // The second STOP is a twin of the first.
    [
      ['STOP', 1],
      ['START', 2],
      ['STOP', 3],
    ],
  ];
  for (const [n, story] of stories.entries()) {
    for (const [text, secs] of story) await tenant.gets(phone(n), text, { at: at + secs * 1000 });
    await Promise.all(
      story.map(([text, secs]) => tenant.gets(phone(n + 20), text, { at: at + secs * 1000 })),
    );
  }
  expect(await tenant.optedOut()).toEqual([2, 3, 4, 5, 6, 22, 23, 24, 25, 26].map(phone));
});

test('START undoes only what a texted STOP did', async () => {
  const tenant = await newTenant(rig);
  await tenant.api.send('POST', '/do-not-call', { phones: [ANN] });
  await tenant.gets(ANN, 'STOP', { at: Date.now() - 1000 });
  await tenant.gets(ANN, 'START');
  expect(await tenant.api.list('/do-not-call')).toMatchObject([{ phone: ANN, source: 'operator' }]);
});

test('an opt-out is confirmed with no funds and under suspension, unless Telnyx has done so', async () => {
  const tenant = await newTenant(rig, { stop: 'Acme will not contact you again.', hours: '9 to 5.' });
  await tenant.adjust('-20');
  await rig.api.send('POST', `/tenants/${tenant.id}/suspend`);
  rig.simulator.messaging.receive({ from: phone(50), to: tenant.number, text: 'STOP' });
  await tenant.gets(phone(51), 'revoke');
  await tenant.gets(phone(51), 'hours');
  await settled(rig);

  expect(await tenant.optedOut()).toEqual([phone(50), phone(51)]);
  expect(tenant.sent()).toMatchObject([{ to: phone(51), text: 'Acme will not contact you again.' }]);
  expect(await tenant.outgoing()).toMatchObject([
    { kind: 'confirmation', cost: '0.00' },
    { kind: 'reply', state: 'withheld', cause: 'do_not_call' },
  ]);
  expect(await tenant.balance()).toBe('-0.03');
});

test('a STOP that is acknowledged with Temporal and the worker down blocks a queued contact, also in a new import', async () => {
  const list = 'phone\n(202) 555-0143\n(202) 555-0144\n';
  await rig.restart(undefined, ['relay', 'api']);
  const campaign = await until(() => rig.start(list));

  const outage = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(outage, 'listening');
  const { settings } = rig.context;
  const address = settings.TEMPORAL_ADDRESS;
  await rig.restart(
    async () => void (settings.TEMPORAL_ADDRESS = `127.0.0.1:${outage.address().port}`),
    ['relay'],
  );
  const reply = await until(() =>
    rig.post(inbound({ id: 'stop', from: '+12025550143', to: CALLER_ID, text: 'STOP' })),
  );
  expect(reply.status).toBe(200);
  expect(await rig.sql("SELECT source FROM do_not_call WHERE phone = '+12025550143'")).toEqual([
    { source: 'text' },
  ]);

  await rig.restart(async () => void (settings.TEMPORAL_ADDRESS = address));
  outage.close();
  await until(async () => (await rig.api.get('/messages/stop')).handled_at, 'the text to be handled');
  await rig.finished(campaign);
  const again = await rig.run(list);
  for (const rows of [await rig.exported(campaign), again])
    expect(rows.map(({ outcome }) => outcome)).toEqual(['suppressed', 'delivered']);
  expect(rig.simulator.record.legs.map(({ to }) => to)).toEqual(['+12025550144', '+12025550144']);
});
