import { say } from '../../src/cli/output';
import type { Benchmark, Figure } from '../figures';
import { startLab } from '../rig/lab';
import { megabytesOf } from '../rig/processes';
import { startRingtrue } from '../rig/ringtrue';
import { timeChanges } from '../wide/changes';
import { timeCommands } from '../wide/commands';
import { timeConsole } from '../wide/console';
import { admissionMs, draft, OPTED_OUT } from '../wide/long-list';
import { timeAudit, timeExports, timeRequests } from '../wide/requests';
import { seed } from '../wide/seed';
import { makeSubjects } from '../wide/subjects';
import { PROMPT_MS, timed, timedInBulk } from '../wide/timing';
import { BRIEF_CALLS } from './dials';

const SHORT_LIST = 1000;

/** Everything that an operator waits for, on a database that is all but empty and then on a full one. */
export const wide: Benchmark = async (run) => {
  const count = run.quick ? 20_000 : 1_000_000;
  const lab = await startLab(run);
  const ringtrue = await startRingtrue(lab, { callees: BRIEF_CALLS });
  const { api } = ringtrue;
  const subjects = await makeSubjects(lab, ringtrue);
  const timeAll = async (round: string): Promise<Figure[]> => [
    ...(await timeRequests(ringtrue, subjects)),
    ...(await timeConsole(ringtrue, subjects)),
    ...(await timeExports(ringtrue, subjects)),
    ...(await timeAudit(ringtrue)),
    ...(await timeChanges(lab, ringtrue, subjects, round)),
    ...(await timeCommands(lab, ringtrue, subjects, round)),
  ];
  const empty = new Map((await timeAll('empty')).map(({ measure, value }) => [measure, value]));

  say(`Importing ${count} contacts...`);
  await api.send('POST', '/do-not-call', { phones: OPTED_OUT });
  const short = await draft(ringtrue, SHORT_LIST);
  const prompt = async (measure: string, work: () => Promise<unknown>): Promise<Figure> => ({
    measure,
    unit: 'ms',
    value: await timed(work),
    atMost: PROMPT_MS,
  });
  const longList = [
    ...(await timedInBulk(ringtrue, 'Import of the long list', async () => {
      subjects.draft = await draft(ringtrue, count);
    })),
    {
      measure: 'Memory of the API after it',
      unit: 'MB',
      value: await megabytesOf(ringtrue.pids('api')),
    },
    await prompt('Its plan, at once', () => api.get(`/campaigns/${subjects.draft}/plan`)),
  ];

  say(`Seeding ${count} calls and texts...`);
  await seed(lab.db, count, subjects);
  say('Timing the full database...');
  const full = await timeAll('full');

  async function dialFrom(id: string, size: number): Promise<number> {
    const change = (name: string): Promise<Figure> =>
      prompt(`A list of ${size}: ${name}`, () => api.send('POST', `/campaigns/${id}/${name}`, {}));
    longList.push(await change('start'));
    const ms = await admissionMs(lab, id);
    longList.push(await change('pause'));
    return ms;
  }
  const [shortMs, longMs] = [await dialFrom(short, SHORT_LIST), await dialFrom(subjects.draft, count)];
  return [
    ...full.map((figure) => ({ ...figure, whenEmpty: empty.get(figure.measure) })),
    ...longList,
    { measure: `Admission from a list of ${SHORT_LIST}`, unit: 'ms', value: shortMs },
    { measure: `Admission from a list of ${count}`, unit: 'ms', value: longMs, atMost: shortMs * 1.25 },
  ];
};
