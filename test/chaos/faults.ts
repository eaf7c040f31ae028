import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { runningPid } from '../../src/local/processes';
import { sleep, until } from '../support/wait';
import { measureStall } from './stalls';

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
};

export const PROCESS_FAULTS = {
  /** The one that holds the watcher, with the channels full. */
  async 'worker killed'(run) {
    const { db, workers } = run.cluster;
    const { rows } = await db.query(
      `SELECT application_name AS name FROM pg_locks JOIN pg_stat_activity USING (pid)
       WHERE locktype = 'advisory' AND granted AND objid::bigint = hashtextextended('watching channels', 0) & 4294967295`,
    );
    const worker =
      workers.find(({ pid }) => rows[0]?.name.startsWith(`ringtrue worker ${pid()}-`)) ?? workers[0];
    await until(
      async () => (await db.query('SELECT FROM calls WHERE settled_at IS NULL')).rowCount >= run.channels - 3,
      'full channels',
      5000,
    ).catch(() => undefined);
    await worker.kill();
    run.stalls.push(await measureStall(run));
    await worker.start();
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
