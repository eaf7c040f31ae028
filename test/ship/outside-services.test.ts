import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chownSync, copyFileSync, readFileSync, statSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { localPostgres } from '../../src/local/postgres';
import { freePorts } from '../../src/local/processes';
import { createLog } from '../../src/platform/log';
import { readSettings } from '../../src/platform/settings';
import { connectionOptions, lazyConnection } from '../../src/platform/temporal';
import { connectWorker } from '../../src/roles/worker-connection';
import { startSimulator } from '../../src/simulator/simulator';
import { selfSigned } from '../support/certificate';
import { cli, folderWith, startCli } from '../support/cli';
import { newDatabase, services } from '../support/database';
import { until } from '../support/wait';
import { redisServer } from './programs';

const folder = folderWith();
let simulator, certificate, key;

beforeAll(async () => {
  ({ certificate, key } = await selfSigned());
  simulator = await startSimulator({ seed: 1 });
});
afterAll(() => simulator.stop());

test('Postgres is reached over TLS, and only with a certificate that is trusted', async () => {
  const [home, [port]] = [folderWith(), await freePorts(1)];
  const postgres = await localPostgres(home, port, console.error);
  const data = join(home, 'postgres', 'data');
  for (const [from, name] of [
    [certificate, 'server.crt'],
    [key, 'server.key'],
  ]) {
    copyFileSync(from, join(data, name));
    chownSync(join(data, name), statSync(data).uid, statSync(data).gid);
  }
  appendFileSync(join(data, 'postgresql.conf'), 'ssl = on\n');
  await postgres.start();
  try {
    const DATABASE_URL = `${postgres.url}?sslmode=verify-full`;
    expect((await cli(['migrate'], { DATABASE_URL })).stderr).toMatch(/self.signed certificate/);
    const trusting = { DATABASE_URL: `${DATABASE_URL}&sslrootcert=${certificate}` };
    expect(await cli(['migrate'], trusting)).toMatchObject({ code: 0 });
    expect(await cli(['backup', 'over-tls.dump'], trusting)).toMatchObject({ code: 0 });
  } finally {
    await postgres.stop();
  }
});

test('Redis is reached over TLS, and only with a certificate that is trusted', async () => {
  const [port] = await freePorts(1);
  const tls = [
    '--tls-port',
    `${port}`,
    '--tls-cert-file',
    certificate,
    '--tls-key-file',
    key,
    '--tls-auth-clients',
    'no',
  ];
  const redis = spawn(await redisServer(), ['--bind', '127.0.0.1', '--port', '0', '--save', '', ...tls], {
    cwd: folder,
    stdio: 'ignore',
  });
  const env = {
    ...services,
    ...simulator.env,
    DATABASE_URL: await newDatabase(),
    REDIS_URL: `rediss://127.0.0.1:${port}`,
    RINGTRUE_API_PORT: '0',
  };
  const [trusting, wary] = [
    startCli(['api'], { ...env, NODE_EXTRA_CA_CERTS: certificate }),
    startCli(['api'], env),
  ];
  const hasRedis = async (api) =>
    (await (await fetch(`${(await api.said(/"url":"(.+?)"/))[1]}/readyz`)).json()).redis;
  try {
    await until(() => hasRedis(trusting), 'Redis to answer', 30_000);
    expect(await hasRedis(wary)).toBe(false);
  } finally {
    for (const child of [redis, trusting.child, wary.child]) child.kill();
    await Promise.all([trusting.exited, wary.exited]);
  }
});

test('both connections to Temporal use TLS and send the API key', async () => {
  const heard = [];
  const server = createSecureServer({ cert: readFileSync(certificate), key: readFileSync(key) }).listen(
    0,
    '127.0.0.1',
  );
  server.on('stream', (stream, headers) => {
    heard.push(headers.authorization);
    stream.respond(
      { 'content-type': 'application/grpc', 'grpc-status': '16', 'grpc-message': 'turned away' },
      { endStream: true },
    );
  });
  await once(server, 'listening');
  const settingsWith = (apiKey) =>
    readSettings({
      TEMPORAL_ADDRESS: `127.0.0.1:${server.address().port}`,
      TEMPORAL_API_KEY: apiKey,
      TEMPORAL_TLS_SERVER_CA_CERT_PATH: certificate,
      TEMPORAL_TLS_SERVER_NAME: 'localhost',
    });
  const plain = lazyConnection(settingsWith('plain'));
  try {
    await expect(plain.workflowService.getSystemInfo({})).rejects.toThrow(/turned away/);
    await expect(connectWorker(settingsWith('native'), createLog('silent'))).rejects.toThrow(/turned away/s);
    expect(new Set(heard)).toEqual(new Set(['Bearer plain', 'Bearer native']));
  } finally {
    await plain.close();
    server.close();
  }
});

test("Temporal's settings are checked, and a simulation ignores them", async () => {
  const unreadable = { TEMPORAL_TLS_SERVER_CA_CERT_PATH: join(folder, 'missing.crt') };
  expect(() => connectionOptions(readSettings({ ...services, ...unreadable }))).toThrow(
    /TEMPORAL_TLS.*missing.crt/,
  );
  const env = {
    ...unreadable,
    TEMPORAL_NAMESPACE: 'elsewhere',
    TEMPORAL_API_KEY: 'key',
    RINGTRUE_API_PORT: '0',
  };
  expect((await cli(['up'], { ...simulator.env, ...env })).stderr).toMatch(/TEMPORAL_ADDRESS is not/);

  const up = startCli(['up', '--simulate'], env);
  await up.said(/Ringtrue is ready/).finally(() => up.child.kill());
  expect((await up.exited).code).toBe(0);
});
