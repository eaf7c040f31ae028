import { readSettings } from '../../src/platform/settings';
import { startRoles } from '../../src/roles/roles';
import { runSql } from '../support/database';
import { CALLER_ID, phone } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';

let rig;
beforeAll(async () => (rig = await startRig({ behaviour: { everyCallee: LISTENER } })));
afterAll(() => rig.stop());

test('calls go on while every connection of the API is taken', async () => {
  const { db } = rig.context;
  const id = await rig.start([phone(1), phone(2)]);
  const blocker = await db.connect();
  await blocker.query('BEGIN; LOCK api_keys');
  const requests = Array.from({ length: 40 }, () => rig.api.get('/tenants'));
  try {
    const stuck = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
      AND application_name LIKE 'ringtrue api %'`;
    await until(async () => (await runSql(rig.env.DATABASE_URL, stuck)).length === 12, 'a full pool');
    const outcomes = async () => (await rig.calls()).map(({ outcome }) => outcome).join();
    await until(async () => (await outcomes()) === 'delivered,delivered', 'both calls', 9000);
  } finally {
    await blocker.query('COMMIT').finally(() => blocker.release());
  }
  await Promise.all(requests);
  await rig.finished(id);
});

test('a process is not ready until it has finished starting', async () => {
  const statusOf = async ({ apiUrl }) => (await fetch(`${apiUrl}/readyz`)).status;
  const statuses = [];
  const api = await startRoles(readSettings(rig.env), ['api'], async (running) => {
    statuses.push(await statusOf(running));
  });
  statuses.push(await statusOf(api).finally(api.stop));
  expect(statuses).toEqual([503, 200]);
});

test('a dial whose deadline passed during a freeze is not sent', async () => {
  const { telnyx, installation } = rig.context;
  const mark = { installation, callId: 'frozen', leg: 'main', step: 'dial' };
  const call = {
    to: phone(9),
    from: CALLER_ID,
    ringSecs: 30,
    timeLimitSecs: 60,
    detection: 'none',
  };
  const before = rig.simulator.record.requests.dial;
  // A connection that is open already is written to without a turn of the event loop.
  await telnyx.activeLegs();
  await new Promise(setImmediate);
  const deadline = AbortSignal.timeout(20);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  expect(await telnyx.dial(call, mark, deadline)).toMatchObject({ result: 'unsure' });
  await telnyx.activeLegs();
  expect(rig.simulator.record.requests.dial).toBe(before);
});
