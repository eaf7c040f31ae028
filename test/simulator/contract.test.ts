import express from 'express';
import Telnyx from 'telnyx';
import { listen } from '../../src/platform/http';
import { startChaosProxy } from '../../src/simulator/chaos-proxy';
import { CHAOS, NO_WEBHOOK_FAULTS } from '../../src/simulator/faults';
import { startSimulator } from '../../src/simulator/simulator';
import { CALLER_ID, phone, phones } from '../support/phones';
import { sleep, until } from '../support/wait';

const running = [];
afterEach(() => Promise.all(running.splice(0).map((part) => part.stop())));

/** The simulator, the unmodified SDK, and a receiver that checks signatures with the SDK. */
async function connect({ seed = 1, timeScale = 100, behaviour = {}, answer = (_event) => 200 } = {}) {
  const simulator = await startSimulator({ seed, timeScale, behaviour });
  const {
    TELNYX_API_KEY: apiKey,
    TELNYX_BASE_URL: baseURL,
    TELNYX_PUBLIC_KEY: publicKey,
    TELNYX_CONNECTION_ID: connection_id,
  } = simulator.env;
  const sdk = new Telnyx({ apiKey, baseURL, publicKey, maxRetries: 0 });
  const received = [];
  const app = express().post('/', express.text({ type: () => true }), async (request, response) => {
    const event = await sdk.webhooks.unwrap(request.body, { headers: request.headers });
    received.push(event);
    response.sendStatus(answer(event));
  });
  const receiver = await listen(app, { host: '127.0.0.1', port: 0, setting: 'the test' });
  simulator.behaviour.webhookUrl = receiver.url;
  running.push(simulator, receiver);
  const dial = (to, more = {}) =>
    sdk.calls.dial({ connection_id, from: CALLER_ID, to, retry_on_timeout: false, ...more });
  return { simulator, sdk, received, receiver, dial, connection_id };
}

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
  expect(await refusal(dial(phone(1)))).toEqual([403, '90041']);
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
  const { sdk, received, dial } = await connect({ behaviour: { everyCallee: { is: 'busy' } }, answer });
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
    behaviour: { everyCallee: { is: 'busy' } },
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
