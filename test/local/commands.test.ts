import { chmodSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { apiClient } from '../../src/cli/api-client';
import { claimHome } from '../../src/local/home';
import { runningPid } from '../../src/local/processes';
import { startSimulator } from '../../src/simulator/simulator';
import { cli, folderWith, startCli } from '../support/cli';
import { CALLER_ID, phones } from '../support/phones';
import { LISTENER } from '../support/rig';
import { until } from '../support/wait';

const project = (count) =>
  folderWith({
    'campaign.yaml': `name: Notice\nfrom: ["${CALLER_ID}"]\ncontacts: list.csv\ncalling_hours: any\nretry: {max_attempts: 1}\nmessage: Private words for {{name}}.\n`,
    'list.csv': `name,phone\n${phones(count)
      .map((number) => `Jo,${number}\n`)
      .join('')}`,
  });

const SERVICES = ['postgres', 'redis', 'temporal'];
const pidsIn = (home) => SERVICES.map((name) => runningPid(join(home, `${name}.pid`)));
const isRunning = (pid) =>
  existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

test('up runs a campaign on a carrier given only by its settings, recovers from kill -9, and leaves nothing behind', async () => {
  const carrier = await startSimulator({ seed: 1, timeScale: 20, behaviour: { everyCallee: LISTENER } });
  const folder = project(15);
  const env = {
    ...carrier.env,
    RINGTRUE_RELAY_HOST: '127.0.0.1',
    RINGTRUE_RELAY_PORT: '0',
    RINGTRUE_API_PORT: '0',
  };
  let up;
  async function startUp() {
    up = startCli(['up'], env, folder);
    carrier.behaviour.webhookUrl = (await up.said(/Webhooks +(\S+)[^]*is ready/))[1];
    return pidsIn(join(folder, 'home'));
  }
  try {
    const orphans = await startUp();
    expect(await cli(['up'], env, folder)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('already running'),
    });
    const { id } = JSON.parse(
      (await cli(['campaign', 'start', 'campaign.yaml', '--json'], {}, folder)).stdout,
    );
    await until(() => carrier.record.legs.length >= 5);
    up.child.kill('SIGKILL');
    await until(() => up.child.signalCode);

    const services = await startUp();
    expect(orphans.filter(isRunning)).toEqual([]);
    const waited = await cli(['campaign', 'start', 'campaign.yaml', '--wait', '--json'], {}, folder);
    expect(JSON.parse(waited.stdout)).toMatchObject({ id, state: 'finished' });
    const exported = parse((await cli(['campaign', 'export', id], {}, folder)).stdout, { bom: true });
    expect(exported[0].slice(0, 5)).toEqual(['phone', 'outcome', 'attempts', 'key', 'cost']);
    expect(exported.slice(1).map((row) => row[2])).toEqual(Array(15).fill('1'));
    expect(carrier.record.legs.map((leg) => leg.to).sort()).toEqual(phones(15));
    expect(await cli(['audit'], {}, folder)).toMatchObject({ code: 0 });

    up.child.kill('SIGINT');
    const { code, stderr } = await up.exited;
    expect([code, services.filter(isRunning)]).toEqual([0, []]);
    const logs = stderr.split('\n').filter((line) => line.startsWith('{'));
    expect(logs.map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({ msg: 'call settled', callId: expect.any(String) }),
    );
    expect(logs.join()).not.toMatch(new RegExp(`Private words|2025550|${env.TELNYX_API_KEY}`));
  } finally {
    up.child.kill('SIGINT');
    await up.exited;
    await carrier.stop();
  }
});

test('up starts again a service that dies, prints no key into a log, and is stopped by down', async () => {
  const folder = project(2);
  const home = join(folder, 'home', 'simulated');
  mkdirSync(home, { recursive: true, mode: 0o755 });
  const ringtrue = (...args) => cli(args, {}, folder);
  const uiOf = (text) => /Temporal UI:? +(http\S+)/.exec(text)[1];
  const startUp = () =>
    startCli(['up', '--simulate', '--time-scale', '40'], { RINGTRUE_API_PORT: '0' }, folder);
  let up = startUp();
  try {
    await up.said(/is ready/);
    expect(statSync(home).mode & 0o777).toBe(0o700);
    expect(up.output.stderr).not.toContain('key=');
    const [url, key] = (await ringtrue('console')).stdout.trim().split('/#key=');
    const me = await apiClient({ url, key }).get('/me');
    expect(me).toMatchObject({ tenant: null, key: { expires_at: expect.any(String) } });

    for (const pid of pidsIn(home)) process.kill(pid, 'SIGKILL');
    for (const name of SERVICES) await up.said(new RegExp(`${name} had stopped, and is running again`));
    const { stdout } = await ringtrue('campaign', 'start', 'campaign.yaml', '--wait', '--json');
    expect(JSON.parse(stdout)).toMatchObject({ state: 'finished', totals: { dials: 2 } });

    const [firstUi, orphans] = [uiOf(up.output.stderr), pidsIn(home)];
    up.child.kill('SIGKILL');
    await until(() => up.child.signalCode);
    expect((await ringtrue('down')).stderr).toMatch(/left running.*postgres, redis, temporal/);
    expect(orphans.filter(isRunning)).toEqual([]);

    up = startUp();
    await up.said(/is ready/);
    expect(uiOf((await ringtrue('status')).stdout)).toBe(firstUi);
    const services = pidsIn(home);
    expect(await ringtrue('down')).toMatchObject({ code: 0 });
    expect([(await up.exited).code, services.filter(isRunning)]).toEqual([0, []]);
    expect((await ringtrue('down')).stderr).toMatch(/Nothing is running/);
  } finally {
    await ringtrue('down');
  }
});

test('Ctrl-C ends up although its Temporal hangs', async () => {
  const folder = folderWith();
  const up = startCli(['up', '--simulate'], { RINGTRUE_API_PORT: '0' }, folder);
  await up.said(/is ready/);
  const services = pidsIn(join(folder, 'home', 'simulated'));
  process.kill(services[SERVICES.indexOf('temporal')], 'SIGSTOP');
  up.child.kill('SIGINT');
  expect([(await up.exited).code, services.filter(isRunning)]).toEqual([0, []]);
});

test('a folder that all users share is refused as a home, and left open', async () => {
  const shared = folderWith();
  chmodSync(shared, 0o1777);
  expect(() => claimHome(shared)).toThrow(/all users share that folder/);
  expect(statSync(shared).mode & 0o7777).toBe(0o1777);
});

test('a simulated run ignores the real carrier and its data, resumes after Ctrl-C, and rings nobody once finished', async () => {
  const real = await startSimulator({ seed: 1 });
  const env = { ...real.env, DATABASE_URL: 'postgres://nobody@127.0.0.1:1/real' };
  const folder = project(20);
  const args = ['run', 'campaign.yaml', '--simulate', '--seed', '3', '--time-scale', '40', '--json'];
  try {
    const first = startCli(args, env, folder);
    const [, id] = await first.said(/Started campaign (\w+)/);
    first.child.kill('SIGINT');
    expect((await first.exited).code).toBe(130);

    const second = await cli([...args, '--export', 'results.csv'], env, folder);
    expect(JSON.parse(second.stdout)).toMatchObject({
      id,
      state: 'finished',
      totals: { remaining: 0 },
      comparison: { differences: [] },
    });
    expect(parse(readFileSync(join(folder, 'results.csv')), { bom: true })).toHaveLength(21);
    expect(second.code).toBe(0);

    expect(await cli(args, env, folder)).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('--again'),
    });
    expect(real.record.requests).toEqual({});
    expect(existsSync(join(folder, 'home', 'postgres'))).toBe(false);
  } finally {
    await real.stop();
  }
});

test('without a carrier, up names the missing setting and starts nothing', async () => {
  const folder = folderWith();
  expect(await cli(['up'], {}, folder)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^ringtrue: TELNYX_API_KEY is not set.*\n$/),
  });
  expect(existsSync(join(folder, 'home'))).toBe(false);
});

test("a rehearsal of the example agrees with the simulator's record", async () => {
  const { code, stdout, stderr } = await cli(['rehearse', '--seed', '1', '--time-scale', '20']);
  expect(stderr).toMatch(/Seed 1, with webhooks dropped[^]*calling hours.*are skipped/);
  expect(stdout).toMatch(/calls +Ringtrue +simulator[^]*agree on every call/);
  expect(code).toBe(0);
});

test('an export that could not be saved is refused before anyone is called', async () => {
  const refused = await cli(
    ['run', 'campaign.yaml', '--simulate', '--export', 'nowhere/results.csv'],
    {},
    project(1),
  );
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^ringtrue: Cannot write nowhere/),
  });
});
