import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { runningPid } from '../../src/local/processes';
import { sleep, until } from '../support/wait';
import { measureStall } from './stalls';
import { OTHER_NUMBER, STRANGER } from './workload';

// Each fault strikes, lasts a while, and is mended as a supervisor would mend it. None helps Ringtrue recover.

/** Changes the carrier's behaviour for this many of its seconds. */
async function during({ simulator, carrierMs }, secs, change) {
  const before = Object.fromEntries(Object.keys(change).map((name) => [name, simulator.behaviour[name]]));
  Object.assign(simulator.behaviour, change);
  await sleep(carrierMs(secs));
  Object.assign(simulator.behaviour, before);
}

const withFaults = ({ simulator }, faults) => ({
  webhookFaults: { ...simulator.behaviour.webhookFaults, ...faults },
});

async function crash(service, downMs, meanwhile = () => undefined) {
  process.kill(service.pid(), 'SIGKILL');
  await sleep(downMs);
  meanwhile();
  await service.start();
}

const refusing = ({ simulator }, refusal) => ({ refusals: [...simulator.behaviour.refusals, refusal] });

/** The worker that holds the watcher, once the channels are full. */
async function busyLeader({ cluster: { db, workers }, channels }) {
  await until(
    async () => (await db.query('SELECT FROM calls WHERE settled_at IS NULL')).rowCount >= channels - 3,
    'full channels',
    5000,
  ).catch(() => undefined);
  const name = await watcherName(db);
  return workers.find((worker) => isSessionOf(worker, name)) ?? workers[0];
}

async function watcherName(db) {
  const { rows } = await db.query(
    `SELECT application_name AS name FROM pg_locks JOIN pg_stat_activity USING (pid)
     WHERE locktype = 'advisory' AND granted AND objid::bigint = hashtextextended('watching channels', 0) & 4294967295`,
  );
  return rows[0]?.name;
}

const isSessionOf = (worker, name = '') => name.includes(` ${worker.pid()}-`);

const TAKEOVER_MS = 10_000;

export const CARRIER_FAULTS = {
  'every hangup lost': (run) => during(run, 30, withFaults(run, { dropTypes: ['call.hangup'] })),
  blackout: (run) => during(run, 45, withFaults(run, { drop: 1 })),
  'API errors': (run) =>
    during(run, 30, {
      apiFaults: {
        rate_limited: 0.05,
        server_error: 0.1,
        timeout: 0.03,
        lost_reply: 0.1,
        gateway_timeout: 0.05,
      },
    }),
  'account refused': (run) => during(run, 20, refusing(run, { code: 'D7' })),
  'empty balance': (run) => during(run, 40, { funded: false }),
  'country refused': (run) => during(run, 20, refusing(run, { code: 'D13', to: '+1' })),
  'caller id refused': (run) => during(run, 40, refusing(run, { code: 'D51', from: OTHER_NUMBER })),
  'short outage': (run) => during(run, 5, { down: true }),
  'long outage': (run) => during(run, 60, { down: true }),
  'log throttled': (run) =>
    during(run, 60, { rateLimits: { ...run.simulator.behaviour.rateLimits, deliveries: 3 } }),
  "another application's webhooks fail"({ simulator }) {
    simulator.neighbour.getsText(STRANGER, 'STOP');
    simulator.neighbour.endsCall(STRANGER);
  },
};

export const PROCESS_FAULTS = {
  async 'worker killed'(run) {
    const worker = await busyLeader(run);
    await worker.kill();
    run.stalls.push(await measureStall(run));
    await worker.start();
  },
  async 'worker frozen'(run) {
    const { db } = run.cluster;
    const worker = await busyLeader(run);
    const frozenAt = Date.now();
    const takenOver = async () => {
      const name = await watcherName(db);
      const { rowCount } = await db.query('SELECT FROM calls WHERE dialed_at > $1 LIMIT 1', [
        new Date(Date.now() - 1000),
      ]);
      const idle = (await db.query(`SELECT FROM contacts WHERE state = 'new' LIMIT 1`)).rowCount === 0;
      return name && !isSessionOf(worker, name) && (rowCount > 0 || idle);
    };
    process.kill(worker.pid(), 'SIGSTOP');
    try {
      await until(takenOver, 'a takeover', TAKEOVER_MS).catch(() =>
        run.breaches.push('frozen worker: no other was watching and dialing within 10 s'),
      );
      await sleep(Math.max(0, frozenAt + TAKEOVER_MS - Date.now()));
    } finally {
      process.kill(worker.pid(), 'SIGCONT');
    }
  },
  async 'relay killed'({ cluster }) {
    await cluster.relays[0].kill();
    await sleep(1000);
    await cluster.relays[0].start();
  },
  async 'Redis flushed'({ cluster }) {
    const redis = new Redis(cluster.env.REDIS_URL);
    await redis.flushall();
    redis.disconnect();
  },
  'Redis down': ({ cluster, carrierMs }) => crash(cluster.services.redis, carrierMs(60)),
  async 'Postgres restarted'({ cluster }) {
    // SIGQUIT stops it without a checkpoint, so it comes back through crash recovery.
    process.kill(cluster.services.postgres.pid(), 'SIGQUIT');
    await sleep(1500);
    await cluster.services.postgres.start();
  },
  'Temporal restarted': ({ cluster }) => crash(cluster.services.temporal, 1000),
  'Temporal restarted empty': ({ cluster }) =>
    crash(cluster.services.temporal, 500, () => {
      for (const suffix of ['', '-wal', '-shm'])
        rmSync(join(cluster.home, 'temporal', `temporal.db${suffix}`), { force: true });
    }),
};

export const UP_FAULTS = {
  async 'up killed'({ cluster }) {
    await cluster.up.kill();
    await cluster.start();
  },
  async 'up killed with its services'({ cluster }) {
    await cluster.up.kill();
    for (const name of ['postgres', 'redis', 'temporal'])
      process.kill(-runningPid(join(cluster.home, `${name}.pid`)), 'SIGKILL');
    await sleep(500);
    await cluster.start();
  },
};
