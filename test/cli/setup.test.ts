import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { readCampaignFile } from '../../src/cli/campaign-file';
import { readSettings } from '../../src/platform/settings';
import { request } from '../api/requests';
import { cli, folderWith } from '../support/cli';
import { newDatabase } from '../support/database';
import { LISTENER, withRig } from '../support/rig';

test('init writes a campaign that runs, and a private .env whose commented values are the defaults', async () => {
  const folder = join(folderWith(), 'new');
  expect((await cli(['init', folder])).code).toBe(0);
  const env = readFileSync(join(folder, '.env'), 'utf8');
  expect(statSync(join(folder, '.env')).mode & 0o777).toBe(0o600);

  const named = parseEnv(env.replace(/^# (?=\w+=)/gm, ''));
  expect(Object.keys(named)).toHaveLength(env.match(/^(# )?[A-Z_]+=/gm).length);
  expect(readSettings(named)).toEqual(readSettings({}));
  for (const name of Object.keys(named).filter((setting) => named[setting]))
    expect(readSettings({})).toHaveProperty(name);

  const file = join(folder, 'campaign.yaml');
  expect(readCampaignFile(file).definition.calling_hours).toMatchObject({ from: '10:00', to: '17:00' });
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^calling_hours: .*/m, 'calling_hours: any'));
  await withRig({ behaviour: { everyCallee: { ...LISTENER, presses: ['1'] } } }, async (rig) => {
    const { stdout } = await rig.cli(['campaign', 'start', 'campaign.yaml', '--wait', '--json'], folder);
    expect(JSON.parse(stdout).totals.outcomes).toEqual({ delivered: 3 });
  });
});

test('init overwrites nothing', async () => {
  const folder = folderWith({ '.env': 'MINE=1\n' });
  expect((await cli(['init'], {}, folder)).stderr).toMatch(/Kept .env.*Wrote campaign.yaml/s);
  expect(readFileSync(join(folder, '.env'), 'utf8')).toBe('MINE=1\n');
});

test("a deployment's first key is made on its database, and then makes and revokes others", async () => {
  const DATABASE_URL = await newDatabase();
  const first = await cli(['keys', 'create', 'admin'], { DATABASE_URL });
  expect(first.stdout).toMatch(/^rt_\S+\n$/);

  await withRig({ roles: ['api'], env: { DATABASE_URL } }, async (rig) => {
    const env = { RINGTRUE_URL: rig.endpoint.url, RINGTRUE_API_KEY: first.stdout.trim() };
    const { id, secret } = JSON.parse(
      (await cli(['keys', 'create', 'crm', '--tenant', 'default', '--json'], env)).stdout,
    );
    expect((await cli(['keys'], env)).stdout).toMatch(new RegExp(`${id} +crm +default`));
    expect((await cli(['keys', 'revoke', id], env)).code).toBe(0);
    expect((await request(rig, 'GET', '/me', { key: secret })).status).toBe(401);
    expect((await cli(['actions'], env)).stdout).toMatch(
      /admin +done +DELETE.*admin +done +POST.*\(database\) +done/s,
    );
  });
});

test('without a Ringtrue or a database, keys create says what to do', async () => {
  const [plain, direct] = await Promise.all([cli(['keys', 'create']), cli(['keys', 'create', '--direct'])]);
  expect([plain.code, plain.stderr]).toEqual([1, expect.stringContaining('No Ringtrue is running')]);
  expect([direct.code, direct.stderr]).toEqual([1, expect.stringContaining('DATABASE_URL is not set')]);
});
