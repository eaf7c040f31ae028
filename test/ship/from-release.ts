import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { freePorts } from '../../src/local/processes';
import { packagePath } from '../../src/platform/paths';
import { startSimulator } from '../../src/simulator/simulator';
import { WEBHOOK_PATH } from '../../src/telnyx/client';
import { wav } from '../support/audio';
import { cli, folderWith, startCli } from '../support/cli';
import { CALLER_ID, phones } from '../support/phones';
import { LISTENER } from '../support/rig';
import { until } from '../support/wait';

// This needs the repository's history, so it is run by `npm run test:upgrade` and not with the rest.

/** The commit of 0.1.0. */
const RELEASE = '6a68736';
const PEOPLE = phones(8);
/** Their phones ring on through the upgrade, and take both of the campaign's channels. */
const SLOW = PEOPLE.slice(3, 5);

/** Builds the release on this checkout's packages. Any that are no longer used here are installed above it. */
function buildRelease() {
  const folder = folderWith();
  const root = join(folder, 'release');
  mkdirSync(root);
  const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, stdio: 'pipe' });
  run(packagePath(), 'git', 'archive', `--output=${folder}/release.tar`, RELEASE);
  run(root, 'tar', '-xf', '../release.tar');
  symlinkSync(packagePath('node_modules'), join(root, 'node_modules'));

  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  const dropped = Object.keys(packages[''].dependencies)
    .filter((name) => !existsSync(packagePath('node_modules', name)))
    .map((name) => `${name}@${packages[`node_modules/${name}`].version}`);
  if (dropped.length > 0) run(folder, 'npm', 'install', '--prefix=.', '--ignore-scripts', ...dropped);
  run(root, process.execPath, 'scripts/build.mjs');
  return root;
}

test('a prepaid campaign that 0.1.0 began is finished on the same home', async () => {
  const release = buildRelease();
  const folder = folderWith({
    'campaign.yaml': `{name: Notice, from: "${CALLER_ID}", contacts: list.csv, calling_hours: any, message: notice.wav, detection: none, max_channels: 2, ring_secs: 120}`,
    'list.csv': `phone\n${PEOPLE.join('\n')}\n`,
    'notice.wav': wav(2),
    'rates.csv': 'prefix,per_minute,first_secs,next_secs,per_sms\n1,0.07,60,60,0.01\n',
  });
  const callee = (to) => ({ ...LISTENER, ringSecs: SLOW.includes(to) ? 119 : 1 });
  const carrier = await startSimulator({ seed: 1, timeScale: 2, behaviour: { callee } });
  const [port] = await freePorts(1);
  carrier.behaviour.webhookUrl = `http://127.0.0.1:${port}${WEBHOOK_PATH}`;
  const env = {
    ...carrier.env,
    RINGTRUE_RELAY_HOST: '127.0.0.1',
    RINGTRUE_RELAY_PORT: port,
    RINGTRUE_API_PORT: 0,
  };
  const rung = () => carrier.record.legs.map(({ to }) => to).sort();

  async function json(root, command) {
    const { stdout, stderr, code } = await cli([...command.split(' '), '--json'], {}, folder, root);
    if (code !== 0) throw new Error(`${command}: ${stderr}`);
    return JSON.parse(stdout);
  }
  const START = 'campaign start campaign.yaml --tenant acme';

  let up;
  try {
    up = startCli(['up'], env, folder, release);
    await up.said(/is ready/);
    await json(release, `tenant create acme --number ${CALLER_ID}`);
    await json(release, 'rates import rates.csv --tenant acme');
    await json(release, 'tenant topup acme 25 --reference opening');
    const { id } = await json(release, START);
    await until(
      async () => (await json(release, `campaign show ${id}`)).totals.live === 2 && rung().length === 5,
    );
    up.child.kill('SIGINT');
    await up.said(/Waiting for 2 live calls/);
    await until(() => !up.child.kill('SIGINT'), '0.1.0 to stop');
    expect(rung()).toEqual(PEOPLE.slice(0, 5));

    up = startCli(['up'], env, folder);
    await up.said(/is ready/);
    for (const { to, controlId } of carrier.record.legs)
      if (SLOW.includes(to)) carrier.exchange.legs.get(controlId).answer();
    expect(await json(undefined, `campaign show ${id} --wait`)).toMatchObject({
      state: 'finished',
      totals: { dials: 8, outcomes: { delivered: 8 } },
    });
    // Eight calls, each under a minute, at 7 cents a minute.
    expect(await json(undefined, 'tenant show acme')).toMatchObject({ balance: '24.44', held: '0.00' });
    expect(await cli(['audit'], {}, folder)).toMatchObject({ code: 0 });

    expect(await cli(START.split(' '), {}, folder)).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('--again'),
    });
    expect(rung()).toEqual(PEOPLE);
  } finally {
    await carrier.stop();
    // Each signal after the first stops it without waiting for live calls.
    await until(() => !up?.child.kill('SIGINT'), 'Ringtrue to stop');
  }
}, 180_000);
