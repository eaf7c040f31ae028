import { randomUUID } from 'node:crypto';
import { claimTexts } from '../../src/messages/claim';
import { queueTexts } from '../../src/messages/outgoing';
import { formatUsd } from '../../src/platform/money';
import { NO_WEBHOOK_FAULTS } from '../../src/simulator/faults';
import { TEXT_QUIRKS, textQuirks } from '../../src/simulator/text-record';
import { phone, phones } from '../support/phones';
import { startRig } from '../support/rig';
import { until } from '../support/wait';
import { newTenant, settled } from './texting';

let rig, messaging, behaviour;
beforeAll(async () => {
  rig = await startRig({ timing: { inquiryMs: 100 } });
  ({ messaging, behaviour } = rig.simulator);
});
beforeEach(() => {
  Object.assign(messaging, { quirks: textQuirks(), statusOf: () => 'delivered' });
  Object.assign(behaviour, {
    apiFault: undefined,
    apiFaults: {},
    replyDelayMs: undefined,
    webhookFaults: NO_WEBHOOK_FAULTS,
  });
});
afterAll(() => rig.stop());

const ANN = phone(0);

const textsOf = (tenant, recipients, more = {}) =>
  recipients.map((to) => ({
    key: randomUUID(),
    tenantId: tenant.id,
    from: tenant.number,
    to,
    text: 'We missed you.',
    ...more,
  }));

async function send(tenant, recipients, more = {}) {
  await queueTexts(rig.context.db, textsOf(tenant, recipients, more));
  await settled(rig);
  return tenant.outgoing();
}

test('a key is sent once and charged once, by the part', async () => {
  const tenant = await newTenant(rig);
  const text = { key: 'once', text: 'ż'.repeat(71) };
  await send(tenant, [ANN, ANN], text);
  expect(await send(tenant, [ANN], text)).toMatchObject([{ state: 'delivered', parts: 2, cost: '0.02' }]);
  expect(tenant.sent()).toHaveLength(1);
  expect(await tenant.balance()).toBe('19.98');
});

test('texts go only as far as the funds do, however many senders there are', async () => {
  const tenant = await newTenant(rig);
  await tenant.adjust('-19.745');
  await queueTexts(rig.context.db, textsOf(tenant, phones(100)));
  const claimed = await Promise.all(Array.from({ length: 5 }, () => claimTexts(rig.context.db, tenant.id)));
  const ours = claimed.flat().map(({ id }) => id);
  expect(new Set(ours).size).toBe(ours.length);
  const states = await until(async () => {
    const all = (await tenant.outgoing()).map(({ state }) => state);
    return !all.includes('queued') && all;
  });
  expect(states.filter((state) => state !== 'withheld')).toHaveLength(25);

  // Those claimed here have no sender, as after a crash.
  await rig.sql(
    "UPDATE outgoing_texts SET sent_at = now() - interval '1 minute' WHERE id = ANY ($1) AND state = 'sending'",
    [ours],
  );
  await settled(rig);
  const abandoned = claimed.flat().filter(({ state }) => state === 'sending');
  expect((await tenant.outgoing()).filter(({ state }) => state === 'unknown')).toHaveLength(abandoned.length);
  expect(tenant.sent()).toHaveLength(25 - abandoned.length);
});

test('a text that may not go says why', async () => {
  const [tenant, other] = [await newTenant(rig), await newTenant(rig)];
  await rig.api.send('POST', '/do-not-call', { phones: [phone(700)] }, { everywhere: true });
  await queueTexts(rig.context.db, [
    ...textsOf(tenant, [phone(700), '+442079460123']),
    ...textsOf(tenant, [ANN], { from: other.number }),
    ...textsOf(tenant, [ANN], { text: 'x'.repeat(1600) }),
  ]);
  await settled(rig);
  await rig.api.send('POST', `/tenants/${tenant.id}/suspend`);
  expect((await send(tenant, [ANN])).map(({ reason }) => reason)).toEqual([
    'on the do-not-call list',
    'no rate for this destination',
    "the sending number is not the tenant's",
    'it is longer than 10 parts',
    'the tenant is suspended',
  ]);
  expect([...tenant.sent(), ...other.sent()]).toEqual([]);
});

test.each([
  ['server_error', 'unknown', 0, '20.00'],
  ['lost_reply', 'delivered', 1, '19.99'],
  ['gateway_timeout', 'delivered', 1, '19.99'],
  ['rate_limited', 'delivered', 1, '19.99'],
])('after %s a text ends as %s, having gone %i times', async (fault, state, times, balance) => {
  const tenant = await newTenant(rig);
  const faults = [fault];
  behaviour.apiFault = (operation) => (operation === 'send_message' ? faults.pop() : undefined);
  expect(await send(tenant, [ANN])).toMatchObject([{ state }]);
  expect(tenant.sent()).toHaveLength(times);
  expect(await tenant.balance()).toBe(balance);
});

test('a text that the carrier keeps refusing is given up after 4 hours', async () => {
  const tenant = await newTenant(rig);
  behaviour.apiFault = (operation) => (operation === 'send_message' ? 'rate_limited' : undefined);
  await queueTexts(rig.context.db, textsOf(tenant, [ANN]));
  await until(async () => (await tenant.outgoing())[0].reason, 'a refusal');
  await rig.sql("UPDATE outgoing_texts SET queued_at = now() - interval '5 hours' WHERE tenant_id = $1", [
    tenant.id,
  ]);
  await settled(rig);
  expect(await tenant.outgoing()).toMatchObject([
    { state: 'withheld', reason: expect.stringMatching(/4 hours: 429/) },
  ]);
});

test('delivery is tracked from reports that come in reverse and ahead of the reply; what never left is free', async () => {
  const tenant = await newTenant(rig);
  const statuses = ['delivered', 'delivery_unconfirmed', 'delivery_failed', 'sending_failed', 'expired'];
  messaging.quirks.finalizedBeforeSent = true;
  messaging.statusOf = ({ to }) => statuses[phones(5).indexOf(to)];
  behaviour.replyDelayMs = (operation) => (operation === 'send_message' ? 300 : 0);
  expect((await send(tenant, phones(5))).map(({ state, cost }) => [state, cost])).toEqual([
    ['delivered', '0.01'],
    ['unconfirmed', '0.01'],
    ['undelivered', '0.01'],
    ['failed', '0.00'],
    ['failed', '0.00'],
  ]);
  expect(await tenant.balance()).toBe('19.97');
  expect(await tenant.api.list('/messages/outgoing', { state: 'failed' })).toHaveLength(2);
});

test('a STOP to another tenant on the same messaging profile shows as blocked by the carrier, however Telnyx says so', async () => {
  const [stopped, neighbour, apart] = [await newTenant(rig), await newTenant(rig), await newTenant(rig)];
  messaging.profiles.set(apart.number, 'a profile of its own');
  messaging.receive({ from: phone(800), to: stopped.number, text: 'STOP' });
  for (const way of TEXT_QUIRKS.blockedSend) {
    messaging.quirks.blockedSend = way;
    const last = (await send(neighbour, [phone(800)])).at(-1);
    expect(last).toMatchObject({
      state: 'blocked',
      cost: '0.00',
      reason: expect.stringMatching(/^blocked by the carrier.*40300/),
    });
  }
  expect(await neighbour.balance()).toBe('20.00');
  expect(await neighbour.optedOut()).toEqual([]);
  expect(await send(apart, [phone(800)])).toMatchObject([{ state: 'delivered' }]);
});

test("under webhook and API faults, rows, replies and charges agree with the carrier's own record", async () => {
  const tenant = await newTenant(rig, { '*': 'Noted.' });
  Object.assign(messaging, { quirks: textQuirks(3), statusOf: undefined });
  behaviour.webhookFaults = { ...NO_WEBHOOK_FAULTS, repeat: 0.3, reorder: 0.3 };
  behaviour.apiFaults = { rate_limited: 0.05, server_error: 0.05, lost_reply: 0.05, gateway_timeout: 0.05 };
  const texts = phones(150).map((from, n) =>
    messaging.receive({ from, to: tenant.number, text: `Text ${n}` }),
  );
  texts.slice(0, 60).forEach((text, n) => messaging.redeliver(text, { keepsId: n % 2 === 0 }));
  await settled(rig);

  const ids = texts.flatMap(({ id, resentAs }) => [id, ...resentAs]);
  expect((await tenant.messages()).map(({ id }) => id).sort()).toEqual(ids.sort());
  const sent = tenant.sent();
  expect(new Set(sent.map(({ to }) => to)).size).toBe(sent.length);
  const outgoing = await tenant.outgoing();
  expect(outgoing).toHaveLength(150);
  expect(outgoing.flatMap(({ message_id }) => message_id ?? []).sort()).toEqual(
    sent.map(({ id }) => id).sort(),
  );
  expect(await tenant.balance()).toBe(formatUsd(20_000_000 - (150 + sent.length) * 10_000));
});
