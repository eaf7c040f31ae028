import { execFile } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'csv-parse/sync';
import { packagePath } from '../../src/platform/paths';
import { folderWith } from '../support/cli';
import { CALLER_ID } from '../support/phones';
import { until } from '../support/wait';
import { startListRig } from './support';

let rig;
beforeAll(async () => void (rig = await startListRig()));
afterAll(() => rig.close());

const textsTo = (phone) =>
  rig.simulator.messaging.record.sent.filter(({ to }) => to === phone).map(({ text }) => text);
async function reply(phone, nth, text) {
  await until(() => textsTo(phone).length >= nth, `text ${nth} to ${phone}`);
  rig.simulator.messaging.receive({ from: phone, to: CALLER_ID, text });
}

/**
 * A guide's commands in a copy of its example, in which `quicken` shortens the waits. `next` runs one after another, and
 * expects the output that the guide shows.
 */
function follow(guide, example, quicken) {
  const folder = folderWith({
    ringtrue: `#!/bin/sh\nexec '${process.execPath}' '${packagePath('dist/src/cli/main.js')}' "$@"\n`,
  });
  chmodSync(join(folder, 'ringtrue'), 0o755);
  cpSync(packagePath('examples', example), folder, { recursive: true });
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.yaml')))
    writeFileSync(join(folder, name), quicken(readFileSync(join(folder, name), 'utf8')));
  const blocks = readFileSync(packagePath('docs/guides', guide), 'utf8').matchAll(/```console\n(.*?)```/gs);
  const left = [...blocks].flatMap(([, block]) => block.split(/^\$ /m).slice(1));
  const env = {
    PATH: `${folder}:${process.env.PATH}`,
    RINGTRUE_HOME: join(folder, 'home'),
    RINGTRUE_URL: rig.endpoint.url,
    RINGTRUE_API_KEY: rig.endpoint.key,
  };

  const reader = {
    left,
    id: undefined,
    csv: (name) => parse(readFileSync(join(folder, name)), { columns: true, bom: true }),
    async next(count = 1) {
      let said = '';
      for (const step of left.splice(0, count)) {
        const [command, ...shown] = step
          .replaceAll(/\bID\b/g, reader.id)
          .trim()
          .split('\n');
        const { stdout, stderr } = await promisify(execFile)('sh', ['-c', command], { cwd: folder, env });
        for (const line of shown) expect(stdout + stderr).toContain(line);
        reader.id ??= /Started campaign (\w+)/.exec(stderr)?.[1];
        said += stdout + stderr;
      }
      return said;
    },
  };
  return reader;
}

test.concurrent(
  'the evening reminders',
  async () => {
    const [ada, ben, cleo, dev, eve] = [41, 42, 43, 44, 45].map((end) => `+120255501${end}`);
    for (const phone of [dev, eve]) rig.parts.set(phone, () => ({ presses: [phone === dev ? '2' : '1'] }));
    const guide = follow('evening-reminders.md', 'evening-reminders', (yaml) =>
      yaml
        .replace(/^calling_hours: .*/m, 'calling_hours: any')
        .replace('24h', '2d')
        .replace('wait: 1h', 'wait: 4s'),
    );
    expect(await guide.next()).toContain('at 9:00 AM');
    expect(textsTo(ada)).toEqual([]);
    await guide.next();
    await Promise.all([reply(ada, 1, 'Yes'), reply(ben, 1, 'yes'), reply(cleo, 1, '2')]);
    await until(
      async () => (await rig.rows(guide.id)).slice(0, 3).every(({ answer }) => answer),
      'the answers',
    );
    await Promise.all([guide.next(2), reply(ben, 2, '2')]);
    await guide.next(2);

    expect(guide.left).toEqual([]);
    expect(guide.csv('answers.csv').map(({ row_id, answer }) => [row_id, answer])).toEqual([
      ['V-1041', 'confirmed'],
      ['V-1042', 'rebook'],
      ['V-1043', 'rebook'],
      ['V-1044', 'rebook'],
      ['V-1045', 'confirmed'],
    ]);
    expect([textsTo(ada).length, textsTo(ben)[1]]).toEqual([1, expect.stringContaining('at 11:30 AM')]);
    expect([ada, ben, dev].map((phone) => rig.legsTo(phone).length)).toEqual([0, 0, 1]);
  },
  60_000,
);

test.concurrent(
  'the boil-water notice',
  async () => {
    const number = (end) => `+141055501${end}`;
    rig.simulator.messaging.statusOf = ({ to }) =>
      [26, 27].map(number).includes(to) ? 'landline' : 'delivered';
    rig.parts.set(number(23), () => ({ is: 'busy' })).set(number(24), () => ({ is: 'busy' }));
    rig.parts.set(number(25), () => ({ presses: ['1'] }));
    const guide = follow('boil-water-notice.md', 'boil-water', (yaml) =>
      yaml.replace('wait: 10m', 'wait: 2s'),
    );
    await guide.next(2);
    await Promise.all([guide.next(), reply(number(21), 1, 'OK')]);
    // Whoever has not confirmed now waits half an hour for the second round.
    await Promise.all([25, 27, 30].map((end) => rig.rung(number(end))));
    await until(
      async () => (await rig.api.get(`/campaigns/${guide.id}`)).waiting?.for === 'retry',
      'the first round',
    );
    await guide.next(2);
    expect(await guide.next(2)).toMatch(
      /cancelled.*Boil-water notice \(correction\).*Boil-water notice lifted/s,
    );

    expect(guide.left).toEqual([]);
    expect(guide.csv('notice.csv').map(({ row_id, answer }) => [row_id, answer])).toEqual([
      ['H-201', 'confirmed'],
      ['H-202', 'confirmed'],
      ['H-203', ''],
      ['H-205', ''],
    ]);
    const three = [/until Tuesday\./, /further notice/, /safe to drink/].map((words) =>
      expect.stringMatching(words),
    );
    expect([textsTo(number(21)), textsTo(number(29)), rig.heard(number(26))]).toEqual([three, three, three]);
    expect(textsTo(number(28))).toEqual([]);
  },
  60_000,
);
