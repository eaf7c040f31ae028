import { say } from '../../src/cli/output';
import type { Benchmark, Figure } from '../figures';
import { startLab } from '../rig/lab';
import { startRingtrue } from '../rig/ringtrue';
import { admissionMs, draft } from '../wide/admission';
import { timeCommands } from '../wide/commands';
import { timeExports, timeRequests } from '../wide/requests';
import { seed } from '../wide/seed';
import { makeSubjects } from '../wide/subjects';
import { BRIEF_CALLS } from './dials';

const SHORT_LIST = 1000;

/** Everything that an operator waits for, on a database that is all but empty and then on a full one. */
export const wide: Benchmark = async (run) => {
  const count = run.quick ? 20_000 : 1_000_000;
  const lab = await startLab(run);
  const ringtrue = await startRingtrue(lab, { callees: BRIEF_CALLS });
  const subjects = await makeSubjects(lab, ringtrue);
  const timeAll = async (round: string): Promise<Figure[]> => [
    ...(await timeRequests(ringtrue, subjects)),
    ...(await timeExports(ringtrue, subjects)),
    ...(run.quick && round === 'empty' ? [] : await timeCommands(lab, ringtrue, subjects, round)),
  ];
  const empty = new Map((await timeAll('empty')).map(({ measure, value }) => [measure, value]));

  say(`Seeding ${count} calls...`);
  const [short, long] = [await draft(ringtrue, 'Hi'), subjects.draft];
  await seed(lab.db, {
    count,
    finished: subjects.campaigns,
    drafts: [
      [short, SHORT_LIST],
      [long, count],
    ],
  });

  say('Timing the full database...');
  const full = await timeAll('full');
  const [shortMs, longMs] = [await admissionMs(lab, ringtrue, short), await admissionMs(lab, ringtrue, long)];
  return [
    ...full.map((figure) => ({ ...figure, whenEmpty: empty.get(figure.measure) })),
    { measure: `Admission from a list of ${SHORT_LIST}`, unit: 'ms', value: shortMs },
    { measure: `Admission from a list of ${count}`, unit: 'ms', value: longMs, atMost: shortMs * 1.25 },
  ];
};
