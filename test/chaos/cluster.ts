import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Pool } from 'pg';
import { apiClient } from '../../src/cli/api-client';
import { bringDown } from '../../src/local/down';
import { freePorts } from '../../src/local/processes';
import { startLocalServices } from '../../src/local/services';
import { packagePath } from '../../src/platform/paths';
import { migrateDatabase } from '../../src/roles/database';
import { createApiKey } from '../../src/tenants/api-keys';
import { until } from '../support/wait';

/** A real `ringtrue` process that can be killed and started again at the same address. */
function roleProcess(home, name, command, env, healthPort) {
  let child;
  return {
    name,
    async start() {
      const log = openSync(join(home, `${name}.log`), 'a');
      child = spawn(process.execPath, [packagePath('dist/src/cli/main.js'), command], {
        cwd: home,
        env: {
          PATH: process.env.PATH,
          HOME: process.env.HOME,
          RINGTRUE_HOME: home,
          RINGTRUE_HEALTH_PORT: healthPort,
          ...env,
        },
        stdio: ['ignore', log, log],
      });
      closeSync(log);
      await until(async () => (await fetch(`http://127.0.0.1:${healthPort}/readyz`)).ok, `${name} to start`);
    },
    async kill(signal = 'SIGKILL') {
      if (!this.alive()) return;
      child.kill(signal);
      await once(child, 'exit');
    },
    alive: () => child?.exitCode === null && child.signalCode === null,
    pid: () => child.pid,
  };
}

function openDb(url) {
  const pool = new Pool({ connectionString: url, max: 3 }).on('error', () => undefined);
  return pool.on('connect', (client) => client.on('error', () => undefined));
}

/** Two workers, two relays and an API, on a Temporal, a Postgres and a Redis of their own. */
export async function startCluster(settings) {
  const home = mkdtempSync(join(tmpdir(), 'ringtrue-chaos-'));
  const local = await startLocalServices(home, {}, console.error);
  const [apiPort, relayA, relayB, ...health] = await freePorts(8);
  const env = { ...settings, ...local.env, RINGTRUE_RELAY_HOST: '127.0.0.1', RINGTRUE_API_PORT: apiPort };
  const relays = [relayA, relayB].map((port, n) =>
    roleProcess(home, `relay-${n}`, 'relay', { ...env, RINGTRUE_RELAY_PORT: port }, health[n]),
  );
  const workers = [0, 1].map((n) => roleProcess(home, `worker-${n}`, 'worker', env, health[2 + n]));
  const processes = [...relays, ...workers, roleProcess(home, 'api', 'api', env, health[4])];
  const db = openDb(local.env.DATABASE_URL);

  async function stop({ keep = false } = {}) {
    await Promise.all([db.end(), ...processes.map((role) => role.kill())]);
    await local.stop();
    if (!keep) rmSync(home, { recursive: true, force: true });
  }
  try {
    await migrateDatabase(local.env);
    await Promise.all(processes.map((role) => role.start()));
    const api = apiClient({
      url: `http://127.0.0.1:${apiPort}`,
      key: (await createApiKey(db, 'chaos', null)).secret,
    });
    return {
      home,
      env,
      db,
      api,
      relays,
      workers,
      processes,
      services: local.services,
      relayPorts: [relayA, relayB],
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** One `ringtrue up`, which owns its services. Their ports change with each start. */
export async function startUp(settings) {
  const home = mkdtempSync(join(tmpdir(), 'ringtrue-chaos-'));
  const [apiPort, relayPort, healthPort] = await freePorts(3);
  const env = {
    ...settings,
    RINGTRUE_RELAY_HOST: '127.0.0.1',
    RINGTRUE_API_PORT: apiPort,
    RINGTRUE_RELAY_PORT: relayPort,
  };
  const up = roleProcess(home, 'up', 'up', env, healthPort);
  const read = (...path) => readFileSync(join(home, ...path), 'utf8');
  const cluster = {
    home,
    up,
    processes: [up],
    relayPorts: [relayPort],
    async start() {
      await up.start();
      await cluster.db?.end();
      const port = read('postgres', 'data', 'postmaster.pid').split('\n')[3];
      cluster.db = openDb(`postgres://ringtrue:${read('postgres', 'password')}@127.0.0.1:${port}/postgres`);
      cluster.api = apiClient({
        url: `http://127.0.0.1:${apiPort}`,
        key: await until(() => read('admin.key').trim()),
      });
    },
    async stop({ keep = false } = {}) {
      await cluster.db?.end();
      await up.kill();
      await bringDown(home, () => undefined);
      if (!keep) rmSync(home, { recursive: true, force: true });
    },
  };
  await cluster.start();
  return cluster;
}
