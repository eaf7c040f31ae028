import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { promisify } from 'node:util';
import { freePorts } from '../../src/local/processes';
import { locateTemporal } from '../../src/local/temporal';
import { packagePath } from '../../src/platform/paths';
import { cli, folderWith } from '../support/cli';
import { newDatabase, runSql, services } from '../support/database';
import { CALLER_ID, phone } from '../support/phones';
import { until } from '../support/wait';
import { program, redisServer } from './programs';

// No container is run. Compose works out each service's command, settings and health check, and those run here as
// plain processes, with only their addresses changed.

const run = promisify(execFile);
const SECRETS = { POSTGRES_PASSWORD: 'one', REDIS_PASSWORD: 'two', GRAFANA_PASSWORD: 'three' };

async function servicesWith(settings, more = '') {
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  const folder = folderWith({
    '.env': lines.join('') + more,
    'docker-compose.yml': readFileSync(packagePath('docker-compose.yml')),
  });
  const compose = await program('docker-compose', 5, 'docker-compose=5.5.1');
  const { stdout } = await run(compose, ['--profile', '*', 'config', '--format', 'json'], {
    cwd: folder,
    env: { HOME: folder },
  });
  return JSON.parse(stdout).services;
}

test.each(Object.keys(SECRETS))('there is no default for %s', async (name) => {
  await expect(servicesWith({ ...SECRETS, [name]: '' })).rejects.toThrow(name);
});

test('images are pinned, whatever stays up has a health check, and only the relay is public', async () => {
  const all = Object.entries(await servicesWith(SECRETS));
  const namesOf = (fits) => all.filter(([, service]) => fits(service)).map(([name]) => name);
  expect(namesOf(({ image }) => image && !/:v?\d+\.\d+/.test(image))).toEqual([]);
  expect(namesOf(({ healthcheck }) => !healthcheck)).toEqual([
    'migrate',
    'temporal-namespace',
    'temporal-schema',
  ]);
  expect(namesOf(({ ports }) => ports?.some((port) => port.host_ip !== '127.0.0.1'))).toEqual(['relay']);
  expect(namesOf(({ profiles }) => profiles)).toEqual(['grafana', 'prometheus', 'simulator']);
});

test("the services' commands make a call, in a namespace of their own, and pass their health checks", async () => {
  const database = new URL(await newDatabase({ migrated: false }));
  const settings = { ...SECRETS, TEMPORAL_NAMESPACE: 'compose' };
  const described = await servicesWith(settings, readFileSync(packagePath('deploy/simulator.env'), 'utf8'));
  const [relay, api, simulator, redis, ...health] = await freePorts(7);
  const ports = {
    4100: relay,
    4101: api,
    4102: simulator,
    6379: redis,
    5432: database.port,
    7233: services.TEMPORAL_ADDRESS.split(':')[1],
  };
  const PATH = [
    dirname(process.execPath),
    dirname(await redisServer()),
    await locateTemporal(console.error),
    dirname(await program('pg_isready', 14, 'postgresql=17.10')),
    process.env.PATH,
  ].join(delimiter);
  const cwd = folderWith();

  function planOf(name, healthPort?) {
    const { build, entrypoint, command, environment, healthcheck } = described[name];
    const local = (text) =>
      text
        .replace(/\b(postgres|redis|temporal|simulator|relay)(?=:\d)|0\.0\.0\.0/g, '127.0.0.1')
        .replace(/\b(410[0-3]|6379|5432|7233)\b/g, (port) => ports[port] ?? healthPort)
        .replace(/^\/setup\//, packagePath('deploy/temporal/'));
    const given = Object.entries(environment ?? {}).map(([key, value]) => [
      key,
      key === 'DATABASE_URL' ? database.href : local(value),
    ]);
    const start = [
      ...(build ? ['node', packagePath('dist/src/cli/main.js')] : (entrypoint ?? [])),
      ...command,
    ];
    return {
      start: start.map(local),
      check: healthcheck?.test.slice(1).map(local),
      options: { cwd, env: { PATH, HOME: cwd, ...Object.fromEntries(given) } },
    };
  }
  const finish = ([command, ...args], options) => run(command, args, options);
  const children = [];
  async function bringUp(name, healthPort?) {
    const { start, check, options } = planOf(name, healthPort);
    await expect(finish(check, options)).rejects.toThrow();
    const child = spawn(start[0], start.slice(1), { ...options, stdio: 'ignore' });
    children.push({ child, exited: once(child, 'exit') });
    await until(() => finish(check, options), `${name} to be healthy`);
  }

  try {
    const [postgres, migrate, namespace] = ['postgres', 'migrate', 'temporal-namespace'].map((name) =>
      planOf(name, 0),
    );
    await finish(postgres.check, postgres.options);
    await Promise.all([
      bringUp('redis'),
      bringUp('simulator'),
      ...[migrate, namespace].map(({ start, options }) => finish(start, options)),
    ]);
    await finish(namespace.start, namespace.options);
    await Promise.all(['relay', 'api', 'worker'].map((name, index) => bringUp(name, health[index])));
    expect(await (await fetch(`http://127.0.0.1:${api}/readyz`)).json()).toMatchObject({
      redis: true,
      temporal: true,
    });

    const key = (await cli(['keys', 'create', '--direct'], migrate.options.env)).stdout.trim();
    const files = folderWith({
      'contacts.csv': `phone\n${phone(0)}\n`,
      'campaign.yaml': `{name: Test, from: ["${CALLER_ID}"], contacts: contacts.csv, calling_hours: any, message: Hello.}`,
    });
    const started = await cli(
      ['campaign', 'start', 'campaign.yaml'],
      { RINGTRUE_URL: `http://127.0.0.1:${api}`, RINGTRUE_API_KEY: key },
      files,
    );
    expect(started).toMatchObject({ code: 0 });
    await until(
      async () =>
        (await runSql(database.href, 'SELECT FROM events WHERE call_id IS NOT NULL AND NOT recovered'))
          .length,
      "the call's first webhook",
    );
    const { stdout } = await finish(['temporal', 'workflow', 'list'], namespace.options);
    expect(stdout).toMatch(/campaign-/);
  } finally {
    for (const { child } of children) child.kill('SIGKILL');
    await Promise.all(children.map(({ exited }) => exited));
  }
});
