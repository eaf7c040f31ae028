import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Pool } from 'pg';
import { locate } from '../../src/local/programs';
import { startLocalServices } from '../../src/local/services';
import { openInstallation } from '../../src/platform/installation';
import { readSettings } from '../../src/platform/settings';
import { folderWith } from '../support/cli';
import { newDatabase, runSql, services } from '../support/database';
import { until } from '../support/wait';

const { PATH } = process.env;
afterEach(() => (process.env.PATH = PATH));

function programs(version, ...names) {
  const folder = folderWith(
    Object.fromEntries(names.map((name) => [name, `#!/bin/sh\necho "server (Example) ${version}"\n`])),
  );
  for (const name of names) chmodSync(join(folder, name), 0o755);
  return folder;
}

const server = {
  commands: ['server', 'setup'],
  supports: (major) => major >= 14,
  condaPackage: 'example=14.1',
};

test('a program on PATH is used only if it is complete and of a supported version', async () => {
  const good = programs('15.2', 'server', 'setup');
  process.env.PATH = [programs('13.9', 'server', 'setup'), programs('16.0', 'server'), good].join(':');
  expect(await locate(server, console.error)).toBe(good);
});

test('with no program and no installer, the message has the line to run', async () => {
  process.env.PATH = programs('13.9', 'server', 'setup');
  await expect(locate(server, console.error)).rejects.toThrow(
    /No supported example is on PATH.*\n.*micromamba.*\n {2}\S/,
  );
});

test('a database that has held simulated calls is refused for real ones', async () => {
  const db = new Pool({ connectionString: await newDatabase() });
  await openInstallation(db, readSettings({ TELNYX_BASE_URL: 'http://127.0.0.1:4102/v2' }));
  await expect(openInstallation(db, readSettings({})).finally(() => db.end())).rejects.toThrow(
    'This database holds simulated calls',
  );
});

test('Postgres starts again over the lock of a killed one that nobody has reaped', async () => {
  const home = folderWith();
  const local = await startLocalServices(home, { ...services, DATABASE_URL: undefined }, console.error);
  // `sleep` never reaps the child that the shell left it.
  const parent = spawn('sh', ['-c', 'sleep 0.1 & echo $!; exec sleep 60'], {
    uid: statSync(join(home, 'postgres')).uid,
  });
  try {
    const zombie = String((await once(parent.stdout, 'data'))[0]).trim();
    const lockFile = join(home, 'postgres', 'data', 'postmaster.pid');
    const lock = readFileSync(lockFile, 'utf8');
    await local.services.postgres.stop();
    await until(() => execFileSync('ps', ['-o', 'stat=', '-p', zombie], { encoding: 'utf8' }).includes('Z'));
    writeFileSync(lockFile, lock.replace(/^\d+/, zombie), { mode: 0o644 });

    await local.services.postgres.start();
    expect(await runSql(local.env.DATABASE_URL, 'SELECT 1 AS one')).toEqual([{ one: 1 }]);
  } finally {
    parent.kill();
    await local.stop();
  }
});
