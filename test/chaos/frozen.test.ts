import { Readable } from 'node:stream';
import { audit } from '../../src/operations/audit/audit';
import { lock } from '../../src/platform/db';
import { ADMISSION_LOCK } from '../../src/scheduler/admission/admit';
import { startSimulator } from '../../src/simulator/simulator';
import { WEBHOOK_PATH } from '../../src/telnyx/client';
import { CALLER_ID, phones } from '../support/phones';
import { LISTENER } from '../support/rig';
import { until } from '../support/wait';
import { startCluster } from './cluster';

const TAKEOVER_MS = 10_000;
const PEOPLE = phones(8);

let simulator, cluster;
beforeAll(async () => {
  simulator = await startSimulator({ seed: 1, timeScale: 10, behaviour: { everyCallee: LISTENER } });
  cluster = await startCluster(simulator.env);
  simulator.behaviour.webhookUrl = `http://127.0.0.1:${cluster.relayPorts[0]}${WEBHOOK_PATH}`;
});
afterAll(() => simulator.stop().then(cluster.stop));

/** The workers that hold a named lock, or that wait for it. */
async function workersAt(name, granted) {
  const { rows } = await cluster.db.query(
    `SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
     WHERE locktype = 'advisory' AND granted = $2 AND objid::bigint = hashtextextended($1, 0) & 4294967295`,
    [name, granted],
  );
  return cluster.workers.filter(({ pid }) => rows.some((row) => row.application_name.includes(` ${pid()}-`)));
}

test("a worker frozen with the admission lock and the watcher's is replaced, and wakes to do no harm", async () => {
  const { api, db, workers } = cluster;
  const frozen = await until(async () => (await workersAt('watching channels', true))[0], 'a watcher');
  const other = workers.find((worker) => worker !== frozen);
  const definition = { name: 'Test', from: [CALLER_ID], calling_hours: 'any', message: 'Hello.' };
  const { id } = await api.send('POST', '/campaigns', definition);
  await api.send('PUT', `/campaigns/${id}/contacts`, Readable.from([`phone\n${PEOPLE.join('\n')}\n`]));

  // The lock is handed to the watcher once it is frozen. The other is kept from getting ahead of it in the queue.
  const blocker = await db.connect();
  await blocker.query('BEGIN');
  await lock(blocker, ADMISSION_LOCK);
  await other.kill();
  await api.send('POST', `/campaigns/${id}/start`, {});
  await until(
    async () => (await workersAt(ADMISSION_LOCK, false)).includes(frozen),
    'it to queue for the lock',
  );
  await other.start();
  process.kill(frozen.pid(), 'SIGSTOP');
  const frozenAt = Date.now();
  await blocker.query('COMMIT').finally(() => blocker.release());
  expect(await workersAt(ADMISSION_LOCK, true)).toEqual([frozen]);

  await until(() => simulator.record.legs.length > 0, 'a dial');
  const dialedAfterMs = Date.now() - frozenAt;
  await until(async () => (await workersAt('watching channels', true)).includes(other), 'another watcher');
  expect(Math.max(dialedAfterMs, Date.now() - frozenAt)).toBeLessThan(TAKEOVER_MS);

  process.kill(frozen.pid(), 'SIGCONT');
  await until(async () => (await api.get(`/campaigns/${id}`)).finished_at, 'the campaign to finish');
  expect(simulator.record.legs.map(({ to }) => to).sort()).toEqual(PEOPLE);
  expect(await audit(db)).toEqual([]);
  expect(frozen.alive()).toBe(true);
});
