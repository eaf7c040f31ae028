import { Webhook } from 'standardwebhooks';
import { retryPauseMs } from '../../src/notifications/backoff';
import { notify } from '../../src/notifications/notify';
import { webhookBody } from '../../src/notifications/payloads';
import { startNotifier } from '../../src/notifications/sender';
import { tidyDeliveries } from '../../src/notifications/tidy';
import { transaction } from '../../src/platform/db';
import { recordOptOut } from '../../src/permission/do-not-call';
import { newTenant } from '../billing/support';
import { phone } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';
import { startReceiver } from './receiver';
import { webhook } from '../support/events';

let rig;
const receivers = [];
beforeAll(async () => {
  const env = { RINGTRUE_ALLOW_PRIVATE_WEBHOOKS: 'true', RINGTRUE_ACTIVATION_USD: '0' };
  rig = await startRig({ env, behaviour: { everyCallee: LISTENER } });
});
afterAll(async () => {
  await rig.stop();
  await Promise.all(receivers.map((receiver) => receiver.stop()));
});

/** A new tenant with one endpoint, and the server behind it. */
async function subscriber({ events = null, ...account } = {}) {
  const [tenant, receiver] = [await newTenant(rig, account), await startReceiver()];
  receivers.push(receiver);
  const { id, secret } = await rig.api.send('POST', '/webhooks', {
    tenant: tenant.id,
    url: receiver.url,
    events,
  });
  const path = `/webhooks/${id}`;
  const deliveries = (state?) => rig.api.list(`${path}/deliveries`, { state });
  const drained = () => until(async () => (await deliveries('pending')).length === 0, 'every delivery');
  return { tenant, receiver, id, secret, path, deliveries, drained };
}

const someEvents = (count) =>
  Array.from({ length: count }, (_none, n) => ({
    type: 'balance.low',
    key: `${n}`,
    data: { balance: `${n}.00`, threshold: '5.00' },
  }));
const send = ({ tenant }, count = 1) => notify(rig.context.db, tenant.id, someEvents(count));

describe('events', () => {
  test("a campaign's events are signed, match their schemas and echo its reference", async () => {
    const { tenant, receiver, secret, drained } = await subscriber({
      balance: '0.04',
      rate: '0.004,600,600,0',
    });
    const bystander = await subscriber();
    rig.simulator.behaviour.callee = (to) => (to === phone(1) ? { presses: ['9'] } : undefined);
    const id = await tenant.start(`phone,account\n${phone(0)},A-é1\n${phone(1)},A-2\n`, {
      reference: 'order-7',
      keys: { 9: { opt_out: true } },
    });
    await until(() => receiver.events('campaign.waiting').length > 0, 'the wait for funds');
    await tenant.topUp('1', 'second');
    await rig.finished(id);
    await drained();

    for (const { body, headers } of receiver.requests) {
      const event = new Webhook(secret).verify(body, headers);
      expect(webhookBody(event.type).parse(event)).toEqual({
        ...event,
        id: headers['webhook-id'],
        tenant: tenant.id,
      });
    }
    const dataOf = (type) =>
      receiver
        .events(type)
        .map(({ data }) => data)
        .sort((a, b) => a.line - b.line);
    const ours = { campaign_id: id, reference: 'order-7' };
    expect(dataOf('call.ended')).toMatchObject([
      { ...ours, phone: phone(0), outcome: 'delivered', revision: 1, cost: '0.04' },
      { ...ours, phone: phone(1), outcome: 'opted_out', key: '9' },
    ]);
    expect(dataOf('contact.finished')).toMatchObject([
      { ...ours, line: 2, outcome: 'delivered', attempts: 1, cost: '0.04', fields: { account: 'A-é1' } },
      { ...ours, line: 3, outcome: 'opted_out', key: '9' },
    ]);
    expect(dataOf('contact.opted_out')).toMatchObject([
      { ...ours, phone: phone(1), source: 'key', call_id: dataOf('call.ended')[1].id },
    ]);
    expect(dataOf('campaign.waiting')).toMatchObject([{ id, reference: 'order-7', waiting_for: 'funds' }]);
    expect(dataOf('balance.low')).toEqual([{ balance: '0.00', threshold: '5.00' }]);
    expect(dataOf('campaign.finished')).toMatchObject([
      {
        id,
        reference: 'order-7',
        state: 'finished',
        contacts: 2,
        outcomes: { delivered: 1, opted_out: 1 },
        dials: 2,
        cost: '0.08',
      },
    ]);
    expect(await bystander.deliveries()).toEqual([]);
  });

  test('a late event that changes a call is told with a higher revision', async () => {
    const { tenant, receiver, drained } = await subscriber({
      balance: '9',
      events: ['call.ended', 'call.updated', 'contact.finished'],
    });
    const id = await tenant.start([phone(2)], { keys: { 1: { record: 'yes' } } });
    await rig.finished(id);
    await rig.quiet();
    const [call] = await rig.sql('SELECT control_id, revision, ended_at FROM calls WHERE campaign_id = $1', [
      id,
    ]);
    const key = { call_control_id: call.control_id, digit: '1' };
    await rig.post(webhook('call.dtmf.received', key, { at: new Date(call.ended_at - 1) }));
    const { data } = await until(
      () => receiver.events('call.updated').find(({ data }) => data.key),
      'the correction',
    );
    expect(data).toMatchObject({ revision: call.revision + 1, key: '1' });
    await drained();
    expect([receiver.events('call.ended').length, receiver.events('campaign.finished').length]).toEqual([
      1, 0,
    ]);
  });

  test('an event is written with its cause or not at all, and once', async () => {
    const hook = await subscriber();
    const optOut = (db, source, at = new Date()) =>
      recordOptOut(db, { tenantId: hook.tenant.id, phone: phone(3), source, at });
    await expect(
      transaction(rig.context.db, async (tx) => {
        await optOut(tx, 'text');
        await notify(tx, hook.tenant.id, someEvents(1));
        throw new Error('rolled back');
      }),
    ).rejects.toThrow('rolled back');
    await optOut(rig.context.db, 'import');
    expect(await hook.deliveries()).toEqual([]);

    await Promise.all([send(hook), send(hook)]);
    await optOut(rig.context.db, 'text');
    await optOut(rig.context.db, 'text', new Date(Date.now() + 1000));
    expect((await hook.deliveries()).map(({ type }) => type)).toEqual(['contact.opted_out', 'balance.low']);
  });
});

describe('delivery', () => {
  test('pauses grow to two hours, and a Retry-After can only lengthen one, up to that', () => {
    const secs = (...given) => retryPauseMs(...given) / 1000;
    expect([1, 2, 3, 7, 50].map((attempts) => secs(attempts, 0, 0))).toEqual([5, 30, 120, 7200, 7200]);
    expect([secs(1, 1000, 0), secs(1, 60_000, 0), secs(1, 1e12, 0), secs(2, 0, 0.5)]).toEqual([
      5, 60, 7200, 27,
    ]);
  });

  test('a failure is retried with the same id and body, no sooner than the server asks', async () => {
    const hook = await subscriber();
    const { receiver } = hook;
    receiver.reply = (response) =>
      receiver.requests.length > 1 ? 200 : response.writeHead(429, { 'retry-after': '20' }).end();
    await send(hook);
    await hook.drained();
    const [first, second] = receiver.requests;
    expect([second.body, second.headers['webhook-id']]).toEqual([first.body, first.headers['webhook-id']]);
    expect(second.at - first.at).toBeGreaterThanOrEqual(
      20_000 / rig.context.settings.RINGTRUE_TIME_SCALE - 1,
    );
    expect(await hook.deliveries()).toMatchObject([{ state: 'delivered', attempts: 2, last_status: 200 }]);
  });

  test('after a day an event is kept and the operator told; it can be replayed until it is pruned', async () => {
    const hook = await subscriber();
    const age = async (span) => {
      await rig.sql(
        'UPDATE webhook_deliveries SET created_at = now() - $2::interval, queued_at = now() - $2::interval WHERE endpoint_id = $1',
        [hook.id, span],
      );
      await tidyDeliveries(rig.context);
      return (await hook.deliveries()).map(({ state }) => state);
    };
    const alerts = () => rig.sql('SELECT FROM alerts WHERE subject = $1 AND cleared_at IS NULL', [hook.id]);
    hook.receiver.reply = () => 500;
    await send(hook);
    await until(async () => (await rig.api.get(hook.path)).last_error === 'answered 500', 'a failure');
    expect(await age('23 hours')).toEqual(['pending']);
    await until(async () => (await age('25 hours'))[0] === 'failed', 'it to be given up');
    expect(await alerts()).toHaveLength(1);

    hook.receiver.reply = () => 200;
    expect((await rig.cli(['webhook', 'replay', hook.id])).stdout).toBe('Events queued again: 1.\n');
    await hook.drained();
    expect(new Set(hook.receiver.events().map(({ id }) => id))).toEqual(
      new Set([(await hook.deliveries('delivered'))[0].id]),
    );
    await until(async () => (await rig.api.get(hook.path)).failing_since === null, 'it to be well');
    expect([await alerts(), await age('29 days'), await age('31 days')]).toEqual([[], ['delivered'], []]);
  });

  test('while endpoints hang with long backlogs, two senders give another each of its events once', async () => {
    const hanging = [await subscriber(), await subscriber()];
    const open = [];
    for (const hook of hanging) {
      hook.receiver.reply = (response) => void open.push(response);
      await send(hook, 1000);
    }
    const secondSender = startNotifier(rig.context);
    await until(() => open.length === 64, 'every lane to hang');
    const healthy = await subscriber();
    await send(healthy, 200);
    await healthy.drained();

    expect(open.filter(({ closed }) => !closed)).toHaveLength(64);
    expect(
      healthy.receiver
        .events()
        .map(({ data }) => parseInt(data.balance))
        .sort((a, b) => a - b),
    ).toEqual([...Array(200).keys()]);
    for (const { path } of hanging) await rig.api.send('DELETE', path);
    for (const response of open) response.end();
    await secondSender.stop();
  });

  test('410 disables an endpoint, whose events then wait until it is enabled', async () => {
    const hook = await subscriber();
    hook.receiver.reply = () => 410;
    await send(hook);
    await until(async () => !(await rig.api.get(hook.path)).enabled, 'it to be disabled');
    await send(hook, 2);
    hook.receiver.reply = () => 200;
    expect((await rig.cli(['webhook', 'enable', hook.id])).code).toBe(0);
    await hook.drained();
    expect((await hook.deliveries('delivered')).map(({ attempts }) => attempts)).toEqual([1, 2]);
  });

  test('after a rotation, both secrets verify until the old one runs out', async () => {
    const hook = await subscriber();
    const { secret } = await rig.api.send('POST', `${hook.path}/rotate`);
    const verified = (key) =>
      new Webhook(key).verify(hook.receiver.requests.at(-1).body, hook.receiver.requests.at(-1).headers).id;
    const { id } = await rig.api.send('POST', `${hook.path}/test`);
    await hook.drained();
    expect([verified(hook.secret), verified(secret)]).toEqual([id, id]);

    await rig.sql('UPDATE webhook_endpoints SET old_secret_until = now() WHERE id = $1', [hook.id]);
    await rig.api.send('POST', `${hook.path}/deliveries/${id}/replay`);
    await hook.drained();
    expect(verified(secret)).toBe(id);
    expect(() => verified(hook.secret)).toThrow('No matching signature');
  });

  test("a tenant's key sees its own endpoints only, and no secret", async () => {
    const [hook, other] = [await subscriber(), await subscriber()];
    const own = await hook.tenant.client();
    const listed = await own.list('/webhooks');
    expect([listed.map(({ id }) => id), JSON.stringify(listed).includes(hook.secret)]).toEqual([
      [hook.id],
      false,
    ]);
    for (const request of [
      'GET ',
      'GET /deliveries',
      'PATCH ',
      'DELETE ',
      'POST /rotate',
      'POST /replay',
      'POST /test',
    ]) {
      const [method, part] = request.split(' ');
      await expect(own.send(method, other.path + part)).rejects.toThrow('There is no webhook endpoint');
    }
    await expect(
      own.send('POST', '/webhooks', { tenant: other.tenant.id, url: hook.receiver.url }),
    ).rejects.toThrow('There is no tenant');
  });
});
