import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { Pool } from 'pg';
import { locate } from '../../src/local/programs';
import { openInstallation } from '../../src/platform/installation';
import { readSettings } from '../../src/platform/settings';
import { folderWith } from '../support/cli';
import { newDatabase } from '../support/database';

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
