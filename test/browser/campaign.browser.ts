import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { CALLER_ID, phone, phones } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';
import { button, confirm, csvFile, openConsole, part, shows } from './browser';

let rig;
beforeAll(async () => {
  rig = await startRig({ behaviour: { everyCallee: { ...LISTENER, presses: ['1'] } } });
});
afterAll(() => rig.stop());

const upload = (page, text) => page.getByLabel('Contact file').setInputFiles(csvFile(text));

async function write(page, name, message) {
  await page.getByLabel('Campaign name').fill(name);
  await page.getByLabel('Call from').fill(CALLER_ID);
  await page.getByLabel('Message', { exact: true }).fill(message);
  await page.getByLabel('Calling hours').selectOption('any');
}

test("from an upload through launch, a pause and a call's timeline to the export", async () => {
  rig.simulator.behaviour.fate = ({ event_type }) =>
    event_type === 'call.answered' ? { sendAfterSecs: [0, 1] } : undefined;
  const page = await openConsole(rig.endpoint);
  await page.getByRole('link', { name: 'New campaign' }).click();

  // On one channel this list takes minutes, so it is still running whenever the pause comes.
  const rows = phones(400).map((number, n) => `Resident ${n},${number}`);
  await upload(page, ['name,phone', ...rows, 'Nobody,12345', rows[0]].join('\n'));
  await shows(
    part(page, 'Preview'),
    /402 rows 400 accepted 1 refused 1 duplicate .* 2 \+1 202 555 0101 Resident 0/,
  );
  await shows(part(page, 'Refused rows'), /402 Nobody, 12345 .* 403 Resident 0/);

  await write(page, 'Water notice', 'Hello ');
  await button(page, 'name').click();
  await page.keyboard.type('. Press 1 to confirm.');
  await button(page, 'Add a key').click();
  await page.getByRole('group', { name: 'Key 1' }).getByLabel('Answer').fill('confirmed');
  await page.getByLabel('Channels').fill('1');
  await button(page, 'Review').click();
  await shows(part(page, 'What people will hear'), 'Hello Resident 0. Press 1 to confirm.');
  expect(rig.simulator.record.legs).toEqual([]);
  await confirm(page, 'Launch');

  await shows(part(page, 'Outcomes'), /Delivered [2-9]/);
  await part(page, 'Outcomes over time')
    .getByTitle(/Delivered: \d/)
    .first()
    .waitFor();
  await button(page, 'Pause').click();
  await shows(page.getByRole('main'), /Water notice Paused .* Not dialing. It is paused./);
  await shows(page.getByRole('group', { name: 'On the line' }), 'On the line 0');
  const dialed = rig.simulator.record.legs.length;
  const campaignUrl = page.url();

  await part(page, 'Contacts').getByRole('link', { name: '+1 202 555 0101' }).click();
  const timeline = part(page, 'Timeline');
  await shows(
    timeline,
    /Admitted .* Dial .* call\.answered .*1 repeat dropped .* arrived at .* key 1 .* call\.hangup/,
  );
  await shows(timeline, /-\$0\.007 Ledger/);
  await shows(part(page, 'Details'), /Key pressed 1 Answer confirmed/);

  await page.goto(campaignUrl);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export').click()]);
  const saved = readFileSync(await download.path(), 'utf8');
  expect(saved).toMatch(/^\uFEFFphone,outcome,/);
  const exported = parse(saved, { columns: true, bom: true });
  expect(download.suggestedFilename()).toBe('Water notice.csv');
  expect(exported).toHaveLength(402);
  expect(exported[0]).toMatchObject({ outcome: 'delivered', key: '1', name: 'Resident 0' });
  expect(exported.filter(({ outcome }) => outcome === 'delivered')).toHaveLength(dialed);
  expect(rig.simulator.record.legs).toHaveLength(dialed);

  await button(page, 'Resume').click();
  await until(() => rig.simulator.record.legs.length > dialed, 'the next dial');
  await confirm(page, 'Cancel', 'Cancel the campaign');
  await shows(page.getByRole('group', { name: 'Progress' }), '402 of 402 rows done');
  expect(rig.simulator.record.peakLive).toBe(1);

  await confirm(page, 'Call again', 'Review');
  await shows(
    page.getByRole('group', { name: 'To call' }),
    `To call ${400 - rig.simulator.record.legs.length}`,
  );
  await confirm(page, 'Discard');
  await shows(page.getByRole('table'), /Water notice Cancelled 402 of 402/);
});

test('a mistake is named, keeps what was typed and leaves no draft behind', async () => {
  const page = await openConsole(rig.endpoint, '/campaigns/new');
  const drafts = () => rig.sql(`SELECT FROM campaigns WHERE state = 'draft'`);
  await upload(page, 'name,street\nAda,Elm Street\n');
  await shows(part(page, '1. Contacts').getByRole('alert'), /phone/);

  await upload(page, `name,phone\nAda,${phone(500)}\n`);
  await write(page, 'Mistaken', 'Hello {{surname}}.');
  await button(page, 'Review').click();
  await shows(page.getByRole('alert'), /surname/);
  expect(await drafts()).toHaveLength(0);

  await page.getByLabel('Message', { exact: true }).fill('Hello {{name}}.');
  await button(page, 'Review').click();
  await shows(part(page, 'What people will hear'), 'Hello Ada.');
  await button(page, 'Back to editing').click();
  await button(page, 'Review').waitFor();
  expect(await page.getByLabel('Campaign name').inputValue()).toBe('Mistaken');
  expect(await drafts()).toHaveLength(0);
});
