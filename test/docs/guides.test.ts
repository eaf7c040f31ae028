import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { startRoles } from '../../src/roles/roles';
import { followGuide } from '../support/guide';
import { LISTENER, withRig } from '../support/rig';
import { until } from '../support/wait';

test('the first campaign', async () => {
  const guide = followGuide('first-campaign.md');
  await guide.next();
  const campaign = join(guide.folder, 'campaign.yaml');
  const [firstLine] = readFileSync(campaign, 'utf8').split('\n');
  writeFileSync(campaign, `${firstLine}\n${guide.blocks('yaml')[0]}`);
  writeFileSync(join(guide.folder, 'contacts.csv'), guide.blocks('csv')[0]);
  await guide.next(3);

  expect(guide.left).toEqual([]);
  const [ada, ben, cleo, dev] = guide.csv('results.csv');
  for (const called of [ada, ben, cleo]) expect(Number(called.attempts)).toBeGreaterThan(0);
  expect(dev).toMatchObject({
    name: 'Dev',
    outcome: 'invalid_number',
    answer: '',
    reason: 'not a valid phone number',
  });
});

test('a survey', async () => {
  const guide = followGuide('survey.md');
  await guide.next(3);

  expect(guide.left).toEqual([]);
  const written = parse(readFileSync(join(guide.folder, 'campaign.yaml'), 'utf8'));
  expect(written.flow).toContainEqual(parse(guide.blocks('yaml')[0])[0]);
  const rows = guide.csv('answers.csv');
  const [header, , ...shown] = guide.page.match(/^\|.*/gm).map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
  // The export puts an apostrophe before a number.
  expect(rows.slice(0, 5).map((row) => header.map((name) => row[name].replace(/^'/, '')))).toEqual(shown);
  expect(rows[1].answer_comment).not.toBe('');
});

test('a stuck call', () =>
  withRig(
    { timeScale: 1, roles: ['relay', 'api'], behaviour: { everyCallee: { ...LISTENER, ringSecs: 6 } } },
    async (rig) => {
      const startWorker = () => startRoles(rig.context.settings, ['worker']);
      const guide = followGuide('stuck-call.md', rig);
      const first = await startWorker();
      try {
        guide.values.ID = await rig.start(['+12025550143'], { detection: 'none' });
        await until(async () => (await rig.calls())[0]?.control_id, 'the dial');
      } finally {
        await first.stop();
      }
      const stuck = await until(
        async () => (await rig.api.list('/calls', { stuck: true }))[0],
        'a stuck call',
      );
      guide.values.CALL_ID = stuck.id;
      await guide.next(4);

      const second = await startWorker();
      try {
        await rig.finished(guide.values.ID);
        await guide.next(3);
        await until(() => rig.simulator.record.legs.length === 2, 'the redial');
      } finally {
        await second.stop();
      }
      expect(guide.left).toEqual([]);
      expect(rig.simulator.record.legs[0]).toMatchObject({ speeches: [], endedAt: expect.any(Number) });
    },
  ));
