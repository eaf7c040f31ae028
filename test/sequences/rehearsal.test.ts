import { cli, folderWith, startCli } from '../support/cli';
import { CALLER_ID, phone, phones } from '../support/phones';
import { withRig } from '../support/rig';
import { until } from '../support/wait';

const campaignFolder = (rows) =>
  folderWith({
    'contacts.csv': `phone\n${phones(rows).join('\n')}\n`,
    'campaign.yaml': `
name: Reminder
contacts: contacts.csv
from: '${CALLER_ID}'
calling_hours: any
text: 'You are booked. Reply YES to confirm, or 2 to rebook.'
replies: {confirmed: [yes], rebook: [2]}
`,
  });

test('under up --simulate people reply, and a command makes a text arrive', async () => {
  const folder = campaignFolder(40);
  const json = async (...args) => JSON.parse((await cli([...args, '--json'], {}, folder)).stdout);
  const arrive = () =>
    cli(['simulator', 'text', 'Hello?', '--from', phone(99), '--to', CALLER_ID], {}, folder);
  expect(await arrive()).toMatchObject({ stderr: expect.stringContaining('No simulator is running') });

  const up = startCli(
    ['up', '--simulate', '--time-scale', '40', '--seed', '1'],
    { RINGTRUE_API_PORT: '0' },
    folder,
  );
  try {
    await up.said(/is ready/);
    expect((await json('campaign', 'start', 'campaign.yaml', '--wait')).state).toBe('finished');
    expect(await arrive()).toMatchObject({ code: 0 });
    await until(
      async () => (await json('messages', 'list')).some(({ text }) => text === 'Hello?'),
      'the text',
    );
    const texts = (await json('messages', 'list')).map(({ text }) => text);
    expect(texts.filter((text) => /^yes/i.test(text)).length).toBeGreaterThan(8);
    expect(texts).toContain('2');
  } finally {
    up.child.kill('SIGINT');
    await up.exited;
  }
});

test('run stops and says so when its sending number is held', () =>
  withRig({ roles: ['relay', 'api'] }, async ({ simulator, env }) => {
    simulator.messaging.setup.enabled = false;
    expect(await cli(['run', 'campaign.yaml'], env, campaignFolder(2))).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/sending number is held.*run the same command again/),
    });
  }));
