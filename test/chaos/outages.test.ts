import { startSimulator } from '../../src/simulator/simulator';
import { WEBHOOK_PATH } from '../../src/telnyx/client';
import { Readable } from 'node:stream';
import { webhook } from '../support/events';
import { CALLER_ID, phone } from '../support/phones';
import { LISTENER } from '../support/rig';
import { until } from '../support/wait';
import { startCluster } from './cluster';

let simulator, cluster;
beforeAll(async () => {
  simulator = await startSimulator({
    seed: 1,
    timeScale: 2,
    behaviour: { everyCallee: { ...LISTENER, ringSecs: 119, verdictSecs: 0 } },
  });
  cluster = await startCluster(simulator.env);
  simulator.behaviour.webhookUrl = `http://127.0.0.1:${cluster.relayPorts[0]}${WEBHOOK_PATH}`;
});
afterAll(() => simulator.stop().then(cluster.stop));

const sql = async (text, values = []) => (await cluster.db.query(text, values)).rows;

/** A call that rings until the test has it answered. */
async function ringing(to) {
  const definition = {
    name: 'Test',
    from: [CALLER_ID],
    calling_hours: 'any',
    ring_secs: 120,
    message: 'Hello.',
  };
  const { id } = await cluster.api.send('POST', '/campaigns', definition);
  await cluster.api.send('PUT', `/campaigns/${id}/contacts`, Readable.from([`phone\n${to}\n`]));
  await cluster.api.send('POST', `/campaigns/${id}/start`, {});
  const { controlId } = await until(() => simulator.record.legs.find((leg) => leg.to === to));
  return {
    leg: simulator.exchange.legs.get(controlId),
    call: async () => (await sql('SELECT * FROM calls WHERE phone = $1', [to]))[0],
  };
}

test('with Postgres down a webhook gets a 5xx, and its redelivery is stored once', async () => {
  const event = webhook('call.hold');
  async function deliver(attempt) {
    const body = JSON.stringify({ ...event, meta: { attempt } });
    return (
      await fetch(simulator.behaviour.webhookUrl, {
        method: 'POST',
        body,
        headers: simulator.signer.headersFor(body),
      })
    ).status;
  }
  await cluster.services.postgres.stop();
  expect(await deliver(1)).toBe(503);
  await cluster.services.postgres.start();
  expect([await deliver(2), await deliver(3)]).toEqual([200, 200]);
  expect(await sql('SELECT FROM events WHERE key = $1', [event.data.id])).toHaveLength(1);
});

test('with Temporal down webhooks are stored and ended calls settled, and the rest takes effect when it returns', async () => {
  const [answered, abandoned] = [await ringing(phone(0)), await ringing(phone(1))];
  await until(async () => (await answered.call()).control_id && (await abandoned.call()).control_id);
  process.kill(cluster.services.temporal.pid(), 'SIGKILL');

  answered.leg.answer();
  abandoned.leg.end('user_busy', '486', 'callee');
  await until(async () => (await abandoned.call()).outcome === 'busy', 'a settlement without Temporal');
  await until(() => simulator.webhooks.pending === 0);
  expect(simulator.webhooks.log.filter(({ status }) => status === 'failed')).toEqual([]);
  expect(answered.leg.record.speeches).toEqual([]);

  await cluster.services.temporal.start();
  await until(async () => (await answered.call()).outcome === 'delivered');
  expect(answered.leg.record.speeches).toHaveLength(1);
  await until(async () => (await sql('SELECT FROM event_outbox')).length === 0, 'the outbox to drain');
});

test('workers that die between a dial and its reply leave one call', async () => {
  simulator.behaviour.replyDelayMs = (operation) => (operation === 'dial' ? 2000 : 0);
  const { leg, call } = await ringing(phone(2));
  await Promise.all(cluster.workers.map((worker) => worker.kill()));
  simulator.behaviour.replyDelayMs = undefined;
  await cluster.workers[0].start();

  leg.answer();
  await until(async () => (await call()).outcome === 'delivered');
  expect(simulator.record.legs.filter(({ to }) => to === phone(2))).toHaveLength(1);
});
