import { startChaosProxy } from '../../src/simulator/chaos-proxy';
import { CHAOS, NO_WEBHOOK_FAULTS } from '../../src/simulator/faults';
import { CALLER_ID, phone, phones } from '../support/phones';
import { sleep, until } from '../support/wait';
import { connect, running } from './connect';

const refusal = (request) =>
  request.then(
    () => 'accepted',
    (error) => [error.status, error.error.errors[0].code],
  );

test('requests are refused as Telnyx refuses them', async () => {
  const { simulator, sdk, dial } = await connect({
    timeScale: 1,
    behaviour: { everyCallee: { is: 'no_answer' }, channelLimit: 1 },
  });
  const id = (await dial(phone(0))).data.call_control_id;
  expect(await refusal(dial('555'))).toEqual([422, '10016']);
  expect(await refusal(dial(phone(1), { client_state: 'not base64' }))).toEqual([422, '90017']);
  expect(await refusal(dial(phone(1), { time_limit_secs: 59 }))).toEqual([422, '90029']);
  expect(await refusal(dial(phone(1)))).toEqual([403, '10010']);
  expect(await refusal(sdk.calls.actions.speak(id, { payload: 'Hi', voice: 'female' }))).toEqual([
    422,
    '90034',
  ]);
  expect(await refusal(sdk.calls.actions.hangup(id, {}))).toBe('accepted');
  expect(await refusal(sdk.calls.actions.hangup(id, {}))).toEqual([422, '90018']);
  expect(await refusal(sdk.calls.actions.hangup('v3:nobody', {}))).toEqual([422, '90015']);
  simulator.behaviour.keyRevoked = true;
  expect(await refusal(dial(phone(1)))).toEqual([401, '10009']);
});

test('a refusal covers the account, a country, a caller id or one number, until it is lifted', async () => {
  const { simulator, dial } = await connect();
  const { behaviour, record } = simulator;
  const [london, other] = ['+442079460123', '+12025550101'];
  const outcomes = async () => {
    const found = [];
    for (const [to, from] of [
      [phone(0), CALLER_ID],
      [phone(1), other],
      [london, CALLER_ID],
    ])
      found.push(
        await dial(to, { from }).then(
          () => 'rang',
          ({ error }) => error.telnyx_error.error_code,
        ),
      );
    return found;
  };
  for (const [change, expected] of [
    [{ refusals: [{ code: 'D7' }] }, ['D7', 'D7', 'D7']],
    [{ refusals: [{ code: 'D13', to: '+44' }] }, ['rang', 'rang', 'D13']],
    [{ refusals: [{ code: 'D51', from: other }] }, ['rang', 'D51', 'rang']],
    [{ refusals: [{ code: 'D11', to: phone(0) }] }, ['D11', 'rang', 'rang']],
    [{ refusals: [], funded: false }, ['D17', 'D17', 'D17']],
    [{ funded: true }, ['rang', 'rang', 'rang']],
  ]) {
    Object.assign(behaviour, change);
    expect(await outcomes()).toEqual(expected);
  }
  behaviour.down = true;
  expect(await refusal(dial(phone(0)))).toEqual([503, '10007']);
  expect([record.legs.length, record.refused.length]).toEqual([9, 9]);
});

test('a refused dial comes in each of the bodies that have been seen, or as documented', async () => {
  const { simulator, dial } = await connect({ behaviour: { funded: false } });
  const bodyAs = (shape) => {
    simulator.behaviour.quirks.refusalBody = shape;
    return dial(phone(0)).catch(({ error }) => error);
  };
  const data = { call_control_id: expect.stringMatching(/^v3:/) };
  const error = { code: '10010', title: null, detail: expect.stringContaining(' D17.') };
  const telnyx_error = { error_code: 'D17' };
  expect(await bodyAs('with_telnyx_error')).toEqual({ data, errors: [error], telnyx_error });
  expect(await bodyAs('numeric_code')).toEqual({ data, errors: [{ ...error, code: 10010 }], telnyx_error });
  expect(await bodyAs('detail_only')).toEqual({ data, errors: [error] });
  expect(await bodyAs('documented')).toEqual({ errors: [{ code: '20100', title: expect.any(String) }] });
  expect(simulator.record.legs).toEqual([]);
});

test('each endpoint has a rate limit of its own, told in its headers', async () => {
  const { sdk, connection_id } = await connect({
    timeScale: 0.001,
    behaviour: { rateLimits: { deliveries: 2 } },
  });
  const remaining = async () =>
    (await sdk.webhookDeliveries.list().asResponse()).headers.get('x-ratelimit-remaining');
  expect([await remaining(), await remaining()]).toEqual(['1', '0']);
  const { status, headers } = await remaining().catch((error) => error);
  expect([status, headers.get('retry-after')]).toEqual([429, null]);
  expect(Number(headers.get('x-ratelimit-reset'))).toBeGreaterThan(0);
  expect(await refusal(sdk.connections.listActiveCalls(connection_id))).toBe('accepted');
});

test("the delivery log lacks whole calls whose events arrived, and holds other applications' events", async () => {
  const { simulator, sdk, dial, received } = await connect({
    behaviour: {
      everyCallee: { is: 'busy', costAfterSecs: 1 },
      webhookFaults: { ...NO_WEBHOOK_FAULTS, holes: 0.5 },
    },
  });
  simulator.neighbour.getsText(phone(0), 'STOP');
  for (const to of phones(10)) await dial(to);
  await until(() => received.length === 30 && simulator.webhooks.pending === 0);
  await sleep(50);
  const { data } = await sdk.webhookDeliveries.list({ 'page[size]': 250 });
  const logged = simulator.record.legs.map(
    ({ controlId }) => data.filter(({ webhook }) => webhook.payload.call_control_id === controlId).length,
  );
  expect(new Set(logged)).toEqual(new Set([0, 3]));
  const foreign = data.filter(
    ({ attempts }) => attempts[0].http.request.url !== simulator.behaviour.webhookUrl,
  );
  expect(foreign.map(({ webhook }) => webhook.payload.text)).toEqual(['STOP']);
});

test('a command_id is remembered for 60 s, and then places a second call', async () => {
  const { simulator, dial } = await connect({ timeScale: 40 });
  const send = async () => (await dial(phone(0), { command_id: 'once' })).data.call_control_id;
  const [first, second] = await Promise.all([send(), send()]);
  expect(second).toBe(first);
  await until(async () => (await send()) !== first);
  const [one, two] = simulator.record.legs;
  expect(two.startedAt - one.startedAt).toBeGreaterThanOrEqual(1490);
});

test('active calls are paged by cursor', async () => {
  const { sdk, dial, connection_id } = await connect({
    timeScale: 1,
    behaviour: { everyCallee: { is: 'no_answer' } },
  });
  await Promise.all(phones(25).map((to) => dial(to)));
  const first = await sdk.connections.listActiveCalls(connection_id);
  const second = await sdk.connections.listActiveCalls(
    connection_id,
    {},
    { query: { 'page[after]': first.meta.cursors.after } },
  );
  expect([first.data.length, second.data.length, second.meta.cursors.after]).toEqual([20, 5, undefined]);
  expect(new Set([...first.data, ...second.data].map((row) => row.call_control_id)).size).toBe(25);
});

test('a voice webhook is retried after a 5xx and not after a 4xx, and the failure is logged with its event', async () => {
  const answer = ({ data, meta }) =>
    data.event_type === 'call.hangup' ? 400 : meta.attempt === 1 ? 503 : 200;
  const { sdk, received, dial } = await connect({
    behaviour: { everyCallee: { is: 'busy', costAfterSecs: 1 } },
    answer,
  });
  await dial(phone(0));
  const attempts = (type) =>
    received.filter(({ data }) => data.event_type === type).map(({ meta }) => meta.attempt);
  await until(() => attempts('call.cost').length === 2 && attempts('call.initiated').length === 2);
  expect([attempts('call.initiated'), attempts('call.hangup')]).toEqual([[1, 2], [1]]);
  const failed = await until(
    async () => (await sdk.webhookDeliveries.list({ filter: { status: { eq: 'failed' } } })).data[0],
  );
  expect(failed.webhook).toEqual(received.find(({ data }) => data.event_type === 'call.hangup').data);
});

test('a seed decides the outcomes and the faults, in whatever order the numbers are dialed', async () => {
  async function run(seed, numbers) {
    const { simulator, dial } = await connect({
      seed,
      behaviour: { webhookFaults: { ...CHAOS, unlogged: 1 } },
    });
    for (const to of numbers) await dial(to);
    return Object.fromEntries(
      simulator.record.legs.map((leg) => [leg.to, [leg.callee, leg.vanished.includes('call.initiated')]]),
    );
  }
  const first = await run(5, phones(40));
  expect(await run(5, phones(40).reverse())).toEqual(first);
  expect(await run(6, phones(40))).not.toEqual(first);
});

test('the chaos proxy drops and repeats webhooks, and what it passes on still verifies', async () => {
  const { simulator, received, receiver, dial } = await connect({
    behaviour: { everyCallee: { is: 'busy', costAfterSecs: 1 } },
  });
  const faults = { ...NO_WEBHOOK_FAULTS, dropTypes: ['call.hangup', 'call.cost'], repeat: 1 };
  const proxy = await startChaosProxy({ to: receiver.url, host: '127.0.0.1', port: 0, seed: 1, faults });
  running.push(proxy);
  await dial(phone(0), { webhook_url: proxy.url });
  await until(() => received.length === 2 && simulator.webhooks.log.length === 3);
  await sleep(100);
  expect(received.map(({ data }) => data.event_type)).toEqual(['call.initiated', 'call.initiated']);
  expect(
    simulator.webhooks.log
      .filter(({ status }) => status === 'failed')
      .map(({ event }) => event.event_type)
      .sort(),
  ).toEqual(['call.cost', 'call.hangup']);
});
