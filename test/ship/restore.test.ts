import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { audit } from '../../src/operations/audit/audit';
import { listen } from '../../src/platform/http';
import { readSettings } from '../../src/platform/settings';
import { taskQueueOf } from '../../src/platform/workflow-names';
import { startRoles } from '../../src/roles/roles';
import { wav } from '../support/audio';
import { cli, folderWith } from '../support/cli';
import { newDatabase, runSql } from '../support/database';
import { CALLER_ID, phone, phones } from '../support/phones';
import { dropSchedule, LISTENER, startRig, withRig } from '../support/rig';
import { until } from '../support/wait';

// One story: a backup is made in the middle of a campaign, the original goes on for a while, and is then lost.

const folder = folderWith();
const file = join(folder, 'ringtrue.dump');
const [OPTS_OUT, TEXTS_STOP, IN_LATER_CAMPAIGN] = [phone(4), phone(11), phone(40)];
const MACHINES = [phone(1), phone(3)];
const keys = { 1: { record: 'confirmed' }, 9: { opt_out: true } };
const uploadAudio = () => rig.api.send('POST', '/media', Readable.from([wav(1)]));
let rig, audio, campaign, tenantSite, backedUp;
let posted = 0;

const allSettled = async (url) =>
  (await runSql(url, 'SELECT FROM calls WHERE settled_at IS NULL')).length === 0;
const results = () =>
  rig.sql('SELECT id, phone, outcome, key, price FROM calls WHERE campaign_id = $1 AND placed ORDER BY id', [
    campaign,
  ]);

async function restored() {
  const env = { ...rig.env, DATABASE_URL: await newDatabase({ migrated: false }) };
  const { stdout, stderr, code } = await cli(['restore', file, '--json'], env);
  if (code !== 0) throw new Error(stderr);
  return { env, report: JSON.parse(stdout) };
}

beforeAll(async () => {
  const callee = (to) => ({
    ...LISTENER,
    is: MACHINES.includes(to) ? 'machine' : 'person',
    beepSecs: 5,
    ringSecs: phones(2).includes(to) ? 25 : 2,
    presses: [to === OPTS_OUT || to === IN_LATER_CAMPAIGN ? '9' : '1'],
  });
  tenantSite = await listen((_request, response) => (posted++, response.end()), {
    host: '127.0.0.1',
    port: 0,
    setting: '',
  });
  rig = await startRig({
    env: { RINGTRUE_MAX_CHANNELS: '2', RINGTRUE_ALLOW_PRIVATE_WEBHOOKS: 'true' },
    behaviour: { callee },
  });
  const { record, messaging } = rig.simulator;
  await rig.api.send('POST', '/webhooks', { url: tenantSite.url });
  await rig.sql(`INSERT INTO tenant_numbers VALUES ($1, 'default')`, [CALLER_ID]);
  await rig.api.send('PUT', '/keywords/HOURS', { reply: 'Nine to five.' });
  audio = await uploadAudio();
  campaign = await rig.start(phones(12), { keys, voicemail: 'The water is off.' });
  await until(() => record.legs.length >= 2, 'two dials');
  await rig.restart(async () => {
    await runSql(
      rig.env.DATABASE_URL,
      `INSERT INTO outgoing_texts (key, tenant_id, kind, from_phone, to_phone, text) VALUES ('queued', 'default', 'reply', $1, $2, 'Hello')`,
      [CALLER_ID, phone(60)],
    );
    expect(await cli(['backup', file], rig.env)).toMatchObject({ code: 0 });
    backedUp = await runSql(rig.env.DATABASE_URL, 'SELECT id, settled_at FROM calls');
  });

  await until(() => record.legs.length >= 6, 'more dials');
  await rig.api.send('POST', `/campaigns/${campaign}/pause`);
  await rig.run([IN_LATER_CAMPAIGN], { keys });
  messaging.receive({ from: TEXTS_STOP, to: CALLER_ID, text: 'STOP' });
  messaging.receive({ from: phone(50), to: CALLER_ID, text: 'hours' });
  await until(() => messaging.record.sent.some(({ to }) => to === phone(50)), 'the reply');
  await until(() => allSettled(rig.env.DATABASE_URL));
  await until(
    async () =>
      (await rig.sql(`SELECT FROM outgoing_texts WHERE state IN ('queued', 'sending')`)).length === 0,
  );
  await until(() => messaging.underWay === 0);
  await rig.quiet();
  await until(
    async () => (await rig.sql(`SELECT FROM webhook_deliveries WHERE state = 'pending'`)).length === 0,
  );
});
afterAll(() => Promise.all([rig.stop(), tenantSite.stop()]));

test('a backup is private, and neither it nor a restore overwrites anything', async () => {
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toEqual(['ringtrue.dump']);
  expect((await cli(['backup', file], rig.env)).stderr).toMatch(/exists already/);
  expect((await cli(['restore', file], rig.env)).stderr).toMatch(/overwrites nothing/);
  expect((await cli(['restore', '--in-place'], rig.env)).stderr).toMatch(/in use/);
});

test('a backup that is cut short loads nothing', async () => {
  const [cut, DATABASE_URL] = [join(folderWith(), 'cut.dump'), await newDatabase({ migrated: false })];
  writeFileSync(cut, readFileSync(file).subarray(0, -300));
  expect(await cli(['restore', cut], { DATABASE_URL })).toMatchObject({ code: 1 });
  expect(await runSql(DATABASE_URL, `SELECT FROM pg_tables WHERE schemaname = 'public'`)).toEqual([]);
});

test('a database that was loaded from a dump does not start under the old id', async () => {
  const DATABASE_URL = await newDatabase();
  // As loading a dump does.
  await runSql(DATABASE_URL, 'REFRESH MATERIALIZED VIEW database_birth');
  await expect(startRoles(readSettings({ ...rig.env, DATABASE_URL }), ['api'])).rejects.toThrow(
    /restore --in-place/,
  );
});

test('a copy beside the original rings, texts, posts and hangs up nothing, and cannot take over', async () => {
  const { record, messaging } = rig.simulator;
  const acts = () => [record.requests.dial, record.requests.hangup, messaging.record.sent.length, posted];
  const before = acts();
  const { env, report } = await restored();
  expect(report).toMatchObject({
    paused_campaigns: 1,
    ended_calls: backedUp.filter((call) => !call.settled_at).length,
    withheld_texts: 1,
    disabled_endpoints: 1,
  });
  expect(report.ended_calls).toBeGreaterThan(0);
  expect(report.installation).not.toBe(rig.context.installation);

  const copy = await startRoles(readSettings(env), ['worker']);
  try {
    await until(() => allSettled(env.DATABASE_URL), 'the calls that were live');
    expect((await cli(['catch-up', '--force'], env)).stderr).toMatch(
      /still running in this Temporal namespace/,
    );
    expect(await audit(copy.context.db)).toEqual([]);
  } finally {
    await copy.stop();
    await dropSchedule(report.installation);
  }
  expect(acts()).toEqual(before);
});

test('a copy that replaces the original catches up, and then rings only those who are left', async () => {
  const { record, messaging } = rig.simulator;
  const [original, texts] = [await results(), messaging.record.sent.length];
  const { env } = await restored();
  await rig.restart(async () => void (rig.context.settings.DATABASE_URL = env.DATABASE_URL));
  await expect(rig.api.send('POST', `/campaigns/${campaign}/resume`)).rejects.toThrow(/ringtrue catch-up/);
  await expect(rig.start([phone(70)])).rejects.toThrow(/ringtrue catch-up/);

  const { stdout, stderr } = await cli(['catch-up', '--json'], env);
  expect(stderr).not.toMatch(/ringtrue:/);
  expect(JSON.parse(stdout)).toMatchObject({
    added_calls: original.filter(({ id }) => !backedUp.some((call) => call.id === id)).length,
    unplaced_calls: 1,
    unread: null,
  });
  expect(await results()).toEqual(original);
  const optedOut = await rig.sql('SELECT phone FROM do_not_call ORDER BY phone');
  expect(optedOut.map((row) => row.phone)).toEqual([OPTS_OUT, TEXTS_STOP, IN_LATER_CAMPAIGN]);
  expect(await rig.sql('SELECT enabled FROM webhook_endpoints')).toEqual([{ enabled: true }]);

  await rig.api.send('POST', `/campaigns/${campaign}/resume`);
  await rig.finished(campaign);
  expect(record.legs.map(({ to }) => to).sort()).toEqual([...phones(11), IN_LATER_CAMPAIGN]);
  expect(messaging.record.sent).toHaveLength(texts);
  expect(await audit(rig.context.db)).toEqual([]);
});

test('audio keeps its name after a restore, so the same file is still the same campaign', async () => {
  expect(await rig.sql('SELECT FROM restores')).toHaveLength(1);
  expect(await uploadAudio()).toEqual(audio);
  expect(await rig.sql('SELECT name, shared FROM media')).toEqual([{ name: audio.media, shared: true }]);
});

test('a backup goes into a new home, and is made from one that is stopped', async () => {
  const cwd = folderWith();
  expect((await cli(['backup', 'again.dump'], {}, cwd)).stderr).toMatch(/There is no database in/);
  expect(await cli(['restore', file], {}, cwd)).toMatchObject({ code: 0 });
  expect(await cli(['backup', 'again.dump'], {}, cwd)).toMatchObject({ code: 0 });
});

test('a copy cannot take over from a running original that has only single calls either', () =>
  withRig({}, async (original) => {
    const call = { from: CALLER_ID, to: phone(70), message: 'Later.', start_at: '2999-01-01T00:00:00Z' };
    await original.api.send('POST', '/calls', call);
    const query = `TaskQueue = '${taskQueueOf(original.context.installation)}'`;
    await until(
      async () => (await original.context.temporal.workflow.count(query)).count > 0,
      'a reconciliation',
    );
    const dump = join(folderWith(), 'singles.dump');
    expect(await cli(['backup', dump], original.env)).toMatchObject({ code: 0 });

    const env = { ...original.env, DATABASE_URL: await newDatabase({ migrated: false }) };
    expect(await cli(['restore', dump], env)).toMatchObject({ code: 0 });
    const copy = await startRoles(readSettings(env), ['worker']);
    try {
      expect((await cli(['catch-up', '--force'], env)).stderr).toMatch(
        /still running in this Temporal namespace/,
      );
    } finally {
      await copy.stop();
      await dropSchedule(copy.context.installation);
    }
  }));
