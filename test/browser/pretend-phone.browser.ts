import { CALLER_ID } from '../support/phones';
import { withRig } from '../support/rig';
import { accessible, button, goTo, openConsole, part, shows } from './browser';

const NUMBER = '+14155550123';

test('the pretend phone answers a call, presses a key, gets a text, writes back and calls back', () =>
  withRig({ timeScale: 4 }, async (rig) => {
    const page = await openConsole(rig.endpoint);
    await Promise.all([
      page.waitForResponse((response) => response.request().method() === 'POST'),
      button(page, 'Pretend phone').click(),
    ]);
    const phone = page.getByRole('complementary', { name: 'Pretend phone' });
    const id = await rig.start([NUMBER], {
      message: 'The water is off until noon tomorrow. Press 1 to confirm that you have heard this.',
      keys: { 1: { record: 'confirmed', say: 'Thank you.' } },
      ring_secs: 120,
    });
    await shows(phone, 'Call from +1 202 555 0100');
    await button(phone, 'Answer').click();
    await shows(phone, 'Press 1 to confirm');
    await button(phone, '1').click();
    await shows(phone, /Ended.* Thank you\. Pressed: 1/);
    await rig.finished(id);
    expect(await rig.exported(id)).toMatchObject([{ outcome: 'delivered', answer: 'confirmed' }]);

    await rig.api.send('POST', '/messages', {
      from: CALLER_ID,
      to: NUMBER,
      text: 'It is back on.',
      calling_hours: 'any',
    });
    await shows(phone, 'It is back on.');
    await phone.getByLabel('Text', { exact: true }).fill('Good news');
    await page.keyboard.press('Enter');
    await goTo(page, 'Inbox');
    await shows(part(page, 'Conversations'), /\+1 415 555 0123 .* Good news/);

    await button(phone, 'Call').click();
    await shows(phone, /On a call with \+1 202 555 0100/);
    await accessible(page);
  }));
