import { readFileSync } from 'node:fs';
import { CALLER_ID, phone } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { button, confirm, csvFile, openConsole, part, shows } from './browser';

const MARKUP = '<img src=x onerror=alert(1)><b>Ada</b>';
const ACME_NUMBER = '+12025550199';

let rig;
let campaign;
beforeAll(async () => {
  rig = await startRig({ behaviour: { everyCallee: LISTENER } });
  await rig.api.send('POST', '/tenants', { id: 'acme', numbers: [ACME_NUMBER] });
  campaign = await rig.start(`phone,name\n${phone(0)},${MARKUP}\n`, { name: MARKUP });
  rig.simulator.messaging.receive({ from: phone(1), to: CALLER_ID, text: MARKUP });
  await rig.finished(campaign);
});
afterAll(() => rig.stop());

const newKey = (tenant?) => rig.api.send('POST', '/keys', { name: 'browser', tenant });
const goTo = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();

test('the link signs in and leaves no key in the address; a revoked key leads back to signing in', async () => {
  const { id, secret } = await newKey();
  const page = await openConsole({ url: rig.endpoint.url, key: secret });
  await shows(page.getByRole('main'), 'Channels');
  expect(page.url()).toBe(`${rig.endpoint.url}/`);
  await page.reload();
  await shows(page.getByRole('main'), 'Channels');

  await rig.api.send('DELETE', `/keys/${id}`);
  await shows(page.getByRole('alert'), 'That key is not valid');
  await page.getByLabel('API key').fill(rig.endpoint.key);
  await page.keyboard.press('Enter');
  await shows(page.getByRole('main'), 'Channels');

  await button(page, 'Sign out').click();
  await page.reload();
  await page.getByLabel('API key').waitFor();
});

test('every page is served with a policy that allows nothing from elsewhere and nothing inline', async () => {
  for (const path of ['/', '/campaigns/new']) {
    const policy = (await fetch(rig.endpoint.url + path)).headers.get('content-security-policy');
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(policy).not.toMatch(/unsafe|\*|https?:/);
  }
});

test('names, cells and texts stay text', async () => {
  const page = await openConsole(rig.endpoint);
  for (const path of ['/campaigns', `/campaigns/${campaign}`, '/calls', '/inbox']) {
    await page.goto(rig.endpoint.url + path);
    await shows(page.getByRole('table'), MARKUP);
    expect(await page.locator('main img, main b').count()).toBe(0);
  }
});

test("the operator tops a tenant up; the tenant's key sees that, and nothing of anyone else", async () => {
  const operator = await openConsole(rig.endpoint, '/balance');
  await operator.getByLabel('Tenant').selectOption('acme');
  const topUp = async (amount) => {
    await button(operator, 'Top up').click();
    await operator.getByLabel('Amount').fill(amount);
    await operator.getByLabel('Reference').fill('INV-1');
    await operator.keyboard.press('Enter');
  };
  await topUp('lots');
  await shows(operator.getByRole('dialog').getByRole('alert'), /amount: must be dollars/);
  await operator.getByLabel('Amount').fill('25');
  await operator.keyboard.press('Enter');
  await shows(part(operator, 'Statement'), 'Top up INV-1 +$25.00');
  await operator.getByRole('dialog').waitFor({ state: 'detached' });
  await topUp('25');
  await shows(operator.getByRole('dialog').getByRole('alert'), 'applied before');

  const page = await openConsole({ url: rig.endpoint.url, key: (await newKey('acme')).secret });
  await shows(page.getByRole('main'), 'No campaign is open');
  expect(await page.locator('body').innerText()).not.toMatch(/Webhooks|Reconciliation|Alerts|Activity/);
  await goTo(page, 'Balance');
  await shows(page.getByRole('group', { name: 'Balance' }), '$25.00');
  expect(await button(page, 'Top up').count()).toBe(0);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    confirm(page, 'Download', 'Download CSV'),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('INV-1');
  for (const [section, empty] of Object.entries({
    Campaigns: 'No campaigns',
    Calls: 'No calls',
    Inbox: 'No texts',
  })) {
    await goTo(page, section);
    await shows(page.getByRole('main'), empty);
  }
  await page.goto(`${rig.endpoint.url}/campaigns/${campaign}`);
  await shows(page.getByRole('main'), 'Not found');
});

test('an unclear text is reviewed onto the do-not-call list, and comes off it only with consent', async () => {
  rig.simulator.messaging.receive({ from: phone(2), to: CALLER_ID, text: 'We must stop this closure' });
  const page = await openConsole(rig.endpoint, '/inbox');
  await button(page, 'Review').click();
  await page.getByLabel('Yes: stop calling').check();
  await button(page, 'Save').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await goTo(page, 'Do not call');
  await shows(page.getByRole('table'), '+1 202 555 0103 Opted out by text');
  await confirm(page, 'Remove');
  expect(await page.getByRole('dialog').locator('input:invalid').count()).toBe(1);
  await page.getByLabel(/consented again/).check();
  await button(page.getByRole('dialog'), 'Remove').click();
  await shows(page.getByRole('main'), 'Nobody is on the list');

  await button(page, 'Add numbers').click();
  await page.getByLabel('Numbers', { exact: true }).fill(`${phone(3)}\n${phone(4)}`);
  await button(page, 'Add').click();
  await shows(page.getByRole('table'), /(Added by hand .*){2}/);

  await button(page, 'Import').click();
  await page.getByLabel('File').setInputFiles(csvFile(`phone\n${phone(5)}\n12345\n`));
  await button(page.getByRole('dialog'), 'Import').click();
  await shows(part(page, 'Imported'), /2 rows: 1 added, 0 on the list already, 1 refused.* 3 12345/);
  await shows(page.getByRole('main'), '+1 202 555 0106 Imported from a file');
});

test('the keyboard alone reaches a page and a dialog, and gets its place back', async () => {
  const page = await openConsole(rig.endpoint);
  const focused = page.locator(':focus');
  const tabTo = async (text) => {
    for (let presses = 0; presses < 20; presses++) {
      await page.keyboard.press('Tab');
      if ((await focused.innerText()).trim() === text) return;
    }
    throw new Error(`Tab does not reach "${text}"`);
  };
  await shows(page.getByRole('main'), 'Channels');
  await tabTo('Balance');
  await page.keyboard.press('Enter');
  await shows(page.locator('main:focus'), 'Statement');
  await tabTo('Download');
  await page.keyboard.press('Enter');
  await page.locator('dialog:focus-within').waitFor();
  await page.keyboard.press('Escape');
  await shows(focused, /^ ?Download$/);
});

test('no page is wider than a phone', async () => {
  const page = await openConsole(rig.endpoint, '/', { viewport: { width: 360, height: 740 } });
  const [call] = await rig.calls();
  const paths = ['campaigns', 'campaigns/new', `campaigns/${campaign}`, 'calls', `calls/${call.id}`, 'inbox'];
  for (const path of ['', ...paths, 'do-not-call', 'balance', 'activity']) {
    await page.goto(`${rig.endpoint.url}/${path}`);
    await page.locator('.card').first().waitFor();
    await page.locator('.loading').first().waitFor({ state: 'detached' });
    expect([path, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([path, 360]);
  }
});

test('a page says that it is out of date while the server is away, and then catches up', async () => {
  const page = await openConsole(rig.endpoint);
  await shows(page.getByRole('main'), 'Channels');
  const warning = page.getByRole('alert').filter({ hasText: 'This page is out of date' });
  await rig.restart(() => warning.waitFor());
  await warning.waitFor({ state: 'detached' });
});
