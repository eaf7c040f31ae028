import { readFileSync } from 'node:fs';
import { readCampaignFile } from '../../src/cli/campaign-file';
import { packagePath } from '../../src/platform/paths';
import { LISTENER, startRig } from '../support/rig';

let rig;
const parts = {
  '+17735550111': { ...LISTENER, presses: ['1'] },
  '+17735550112': { ...LISTENER, presses: ['3', '2'] },
  '+17735550113': { is: 'machine', beepSecs: 6 },
  '+14105550162': { ...LISTENER, presses: ['1'] },
  '+12025550199': { is: 'person', ringSecs: 2, staysSecs: 10 },
};
beforeAll(async () => {
  const behaviour = { callee: (to) => parts[to] };
  rig = await startRig({ timeScale: 40, behaviour, env: { RINGTRUE_MAX_CHANNELS: '30' } });
});
afterAll(() => rig.stop());

/** Runs an example as it is written, but at any hour and with one attempt. */
async function run(example) {
  const { definition, contacts } = readCampaignFile(packagePath('examples', example, 'campaign.yaml'));
  const rows = await rig.run(readFileSync(contacts, 'utf8'), {
    ...definition,
    calling_hours: 'any',
    retry: { max_attempts: 1 },
  });
  expect(rows.filter(({ outcome }) => !outcome)).toEqual([]);
  return rows;
}
// The export puts an apostrophe before a number.
const legTo = (phone) => rig.simulator.record.legs.find(({ to }) => phone.endsWith(to));

test.concurrent('the outage notice', async () => {
  expect(await run('outage-notice')).toHaveLength(40);
  const said = rig.simulator.record.legs.flatMap(({ speeches }) => speeches.map(({ content }) => content));
  expect(said).toContainEqual(expect.stringMatching(/^Hello \w+\. Water is off on Elm Street/));
});

test.concurrent('the appointment reminder', async () => {
  const [zofia, lukasz, malgorzata] = await run('appointment-reminder');
  expect([zofia.answer, lukasz.answer, malgorzata.outcome]).toEqual([
    'potwierdzona',
    'odwołana',
    'voicemail',
  ]);
  expect(legTo(lukasz.phone).speeches[0]).toMatchObject({
    voice: 'AWS.Polly.Ewa',
    content: expect.stringContaining('Łukasz ma jutro wizytę, godzina 9:00.'),
  });
  expect(legTo(malgorzata.phone).speeches[0].content).not.toContain('Małgorzata');
});

test.concurrent('the press-1 transfer', async () => {
  const [, ben] = await run('press-1-transfer');
  expect(ben).toMatchObject({ outcome: 'delivered', key: '1', answer: 'wants to book' });
  const { from, controlId } = legTo(ben.phone);
  expect(from).toBe('+14105550100');
  expect(
    rig.simulator.record.legs.find(({ transferOf }) => transferOf === controlId).answeredAt,
  ).not.toBeNull();
});

test('all three agree with the simulator’s record', async () => expect(await rig.differences()).toEqual([]));
