import { CALLER_ID, phone } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { accessible, button, openConsole, part, shows } from './browser';

const PATHS = [
  ...[
    '',
    'campaigns',
    'campaigns/new',
    'campaigns/CAMPAIGN',
    'campaigns/CAMPAIGN/rows/2',
    'campaigns/CAMPAIGN/script',
    'campaigns/lists',
    'calls',
    'calls/CALL',
  ],
  ...[
    'inbox',
    `inbox?with=${encodeURIComponent(phone(1))}`,
    'inbox/reviews',
    'inbox/keywords',
    'inbox/texts',
  ],
  ...['do-not-call', 'balance', 'activity', 'tenants', 'tenants/default', 'numbers', 'rates', 'keys'],
  ...['webhooks', 'webhooks/WEBHOOK', 'privacy', 'set-up'],
];

let rig, ids;
beforeAll(async () => {
  rig = await startRig({
    env: { RINGTRUE_ALLOW_PRIVATE_WEBHOOKS: 'true' },
    behaviour: { everyCallee: { ...LISTENER, presses: ['1'] } },
  });
  const webhook = await rig.api.send('POST', '/webhooks', { url: `${rig.endpoint.url}/nowhere` });
  await rig.api.send('POST', '/tenants/default/numbers', { numbers: [CALLER_ID] });
  await rig.api.send('POST', '/do-not-call', { phones: [phone(2)] });
  await rig.api.send('PUT', '/keywords/hours', { reply: 'Nine to five.' });
  const campaign = await rig.start([phone(0)], { keys: { 1: { record: 'confirmed' } } });
  rig.simulator.messaging.receive({ from: phone(1), to: CALLER_ID, text: 'We must stop this closure' });
  await rig.finished(campaign);
  ids = { CAMPAIGN: campaign, CALL: (await rig.calls())[0].id, WEBHOOK: webhook.id };
});
afterAll(() => rig.stop());

test.each([
  ['a desk, in light', { viewport: { width: 1360, height: 900 } }],
  ['a phone, in the dark', { viewport: { width: 360, height: 740 }, colorScheme: 'dark' }],
])(
  'every page passes axe and fits the screen of %s',
  async (_name, options) => {
    const page = await openConsole(rig.endpoint, '/', options);
    await part(page, 'Channels').waitFor();
    for (const path of PATHS) {
      await page.goto(`${rig.endpoint.url}/${path.replace(/CAMPAIGN|CALL|WEBHOOK/, (name) => ids[name])}`);
      await page.locator('.card').first().waitFor();
      await page.locator('.loading').first().waitFor({ state: 'detached' });
      await accessible(page);
      expect([path, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([
        path,
        options.viewport.width,
      ]);
    }
    await page.evaluate('localStorage.clear(), location.reload()');
    await page.getByLabel('API key').waitFor();
    await accessible(page);
  },
  120_000,
);

test('on a phone, the keyboard alone opens the menu, reaches a page, fills in a dialog and gets its place back', async () => {
  const page = await openConsole(rig.endpoint, '/', { viewport: { width: 360, height: 740 } });
  const focused = page.locator(':focus');
  const use = async (text) => {
    for (let presses = 0; presses < 20; presses++) {
      await page.keyboard.press('Tab');
      if ((await focused.innerText()).trim() === text) return page.keyboard.press('Enter');
    }
    throw new Error(`Tab does not reach "${text}"`);
  };
  await part(page, 'Channels').waitFor();
  await use('Menu');
  await use('Do not call');
  await shows(page.locator('main:focus'), 'Added by hand');
  await use('Add numbers');
  await page.locator('dialog textarea:focus').waitFor();
  await page.keyboard.press('Escape');
  await shows(focused, /^ ?Add numbers$/);

  await page.keyboard.press('Enter');
  await button(page, 'Add').waitFor();
  await use('Add');
  await page.locator('textarea[aria-invalid=true]:focus').waitFor();
  await page.keyboard.type(phone(3));
  await use('Add');
  await shows(page.getByRole('table'), '+1 202 555 0104');
  await shows(focused, /^ ?Add numbers$/);
});
