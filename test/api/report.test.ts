import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { DateTime } from 'luxon';
import { prune } from '../../src/maintenance/retention';
import { localTime } from '../../src/operations/report/findings';
import { MACHINE, startStage } from '../calls/stage';
import { settled } from '../messages/texting';
import { folderWith } from '../support/cli';

const LIST = { id_column: 'meter' };
let stage, people, notice, followUp, redial;

const reportOf = async (id, query = {}) =>
  parse(await text(await stage.api.download(`/campaigns/${id}/report`, query)), { columns: true });
async function run(path, body) {
  const draft = await stage.api.send('POST', path, body);
  const { id } = await stage.api.send('POST', `/campaigns/${draft.id}/start`, {});
  await stage.finished(id);
  return id;
}

beforeAll(async () => {
  stage = await startStage({ timeScale: 20, env: { RINGTRUE_DAILY_CALLS_PER_NUMBER: '20' } });
  const { messaging } = stage.simulator;
  messaging.statusOf = ({ to }) => stage.parts.get(to)?.textEnds ?? 'delivered';
  messaging.answerTo = ({ to }) => stage.parts.get(to)?.writes?.shift();
  const parts = {
    Ada: { presses: ['1'], writes: ['ok'] },
    Ben: { attempts: [{ is: 'busy' }] },
    Cy: { ...MACHINE, textEnds: 'landline' },
    '<b>Di</b>': { is: 'busy' },
    Eve: {},
  };
  people = Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, stage.numberFor(part)]));
  await stage.api.send('POST', '/do-not-call', { phones: [people.Eve] });
  const lines = Object.entries(people).map(
    ([name, number], index) => `M-${index},${number},${name},${name === 'Ada' ? 'America/Denver' : ''}`,
  );
  notice = await stage.start(['meter,phone,name,timezone', ...lines, 'M-5,555,Flo,'].join('\n'), {
    ...LIST,
    name: 'Boil water <notice>',
    message: 'Hello {{name}}. Boil your water. Press 1 if you understand.',
    voicemail: 'Please boil your water.',
    keys: { 1: { record: 'understood', say: 'Thank you.' } },
  });
  await stage.finished(notice);
  redial = await run(`/campaigns/${notice}/redial`, { outcomes: ['busy'] });
  followUp = await run(`/campaigns/${notice}/follow-up`, {
    to: 'reached',
    campaign: { text: 'The water is safe, {{name}}. Reply OK or STOP.', replies: { seen: ['ok'] } },
  });
  await settled(stage);
}, 60_000);
afterAll(() => stage.stop());

test("each row's calls, texts and replies stand together, and then who was not reached", async () => {
  const lines = await reportOf(notice);
  expect(
    lines.map(({ row_id, record, kind, result, answer }) =>
      [row_id, record, kind, result, answer].join(' ').trim(),
    ),
  ).toEqual([
    'M-0 call notice delivered understood',
    'M-0 text follow-up delivered',
    'M-0 reply follow-up received seen',
    'M-1 call notice busy',
    'M-1 call redial delivered',
    'M-1 text follow-up delivered',
    'M-2 call notice voicemail',
    expect.stringMatching(/^M-2 text follow-up (undelivered|failed)$/),
    'M-3 call notice busy',
    'M-3 call redial busy',
    'M-2 not_reached follow-up undelivered',
    'M-3 not_reached redial busy',
    'M-4 not_reached notice suppressed',
    'M-5 not_reached notice invalid_number',
  ]);
  expect(lines.at(-2).reason).toBe('They were not contacted (on the do-not-call list).');
  expect(new Set(lines.map(({ campaign }) => campaign))).toEqual(new Set([notice, redial, followUp]));
});

test("the words, ids and times are those of the carrier's own record", async () => {
  const lines = await reportOf(notice);
  const { legs } = stage.simulator.record;
  const calls = lines.filter(({ record }) => record === 'call');
  const legIdOf = ({ controlId }) => stage.simulator.exchange.legs.get(controlId).ids.call_leg_id;
  expect(Object.fromEntries(calls.map(({ carrier_id, words }) => [carrier_id, words]))).toEqual(
    Object.fromEntries(
      legs.map((leg) => [legIdOf(leg), leg.speeches.map(({ content }) => content).join('\n')]),
    ),
  );
  const texts = lines.filter(({ record, result }) => record === 'text' && result === 'delivered');
  expect(stage.simulator.messaging.record.sent).toEqual(
    expect.arrayContaining(
      texts.map(({ carrier_id: id, words }) => expect.objectContaining({ id, text: words })),
    ),
  );
  const inZone = ({ utc_time }, zone) =>
    DateTime.fromISO(utc_time, { zone, locale: 'en-US' }).toFormat('yyyy-MM-dd HH:mm:ss ZZZZ');
  expect([calls[0].local_time, calls[1].local_time]).toEqual([
    inZone(calls[0], 'America/Denver'),
    inZone(calls[1], 'America/New_York'),
  ]);
});

test('a number that may be in two zones gets both times', () => {
  const at = new Date('2027-07-01T16:00:00Z');
  expect(localTime(at, 'America/Chicago America/Detroit America/New_York')).toBe(
    '2027-07-01 11:00:00 CDT or 2027-07-01 12:00:00 EDT',
  );
});

test('the words outlast the pruning of events', async () => {
  const before = await reportOf(notice);
  while ((await prune(stage.context.db, 0)) === 'more');
  expect(await stage.sql('SELECT FROM events UNION ALL SELECT FROM calls WHERE NOT sealed')).toEqual([]);
  expect(await reportOf(notice)).toEqual(before);
});

test("the CLI writes both files for several campaigns, whose rows meet by the user's id", async () => {
  const flow = [
    { id: 'year', ask: 'Enter a digit.', digits: 1 },
    { id: 'bye', say: 'Goodbye.' },
  ];
  const other = await stage.start(`phone,meter\n${stage.numberFor({ presses: ['7'] })},M-1\n`, {
    ...LIST,
    message: undefined,
    flow,
  });
  await stage.finished(other);
  const folder = folderWith();
  expect((await stage.cli(['campaign', 'report', notice, other, '--out', 'water'], folder)).stdout).toBe(
    'water.csv\nwater.html\n',
  );
  const [csv, page] = ['water.csv', 'water.html'].map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(parse(csv, { columns: true })[6]).toMatchObject({
    row_id: 'M-1',
    campaign: other,
    words: 'Enter a digit.\nGoodbye.',
    answer: 'year: 7',
  });
  for (const shown of [
    'Boil water &lt;notice&gt;',
    'Hello Ada. Boil your water.',
    'The line was busy',
    'Rows called or texted: 4.',
  ])
    expect(page).toContain(shown);
  expect(page).not.toContain('<notice>');
});

test('an erased person keeps their times and results only', async () => {
  await stage.api.send('POST', '/erasures', { phone: people.Ada });
  const theirs = (await reportOf(notice)).filter(({ line }) => line === '2');
  expect(
    theirs.map(({ row_id, phone, words, answer, result }) => [row_id + words + answer, phone, result]),
  ).toEqual(['delivered', 'delivered', 'received'].map((result) => ['', 'erased', result]));
});
