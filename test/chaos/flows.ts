import { Readable } from 'node:stream';
import { answersOfCall } from '../../src/calls/answers';
import { misfiled, optOutKeysOn } from '../../src/cli/flow-truth';
import { phones } from '../support/phones';
import { callIdOf } from './dropped';
import { MAX_ATTEMPTS, RETRIED, TENANT, TENANT_NUMBER } from './workload';

const BORN = '1999';
const SECRET = 'a visit at noon';

export const IN_FLOW = new Set(phones(50, 1300));

/** An identity check, keys, digits and a recording, with a second call to whoever stops halfway. */
export async function startFlow({ api }, { behaviour }) {
  behaviour.knows = async (_to, prompt) => (prompt.includes('year') ? BORN : undefined);
  const { id } = await api.send('POST', '/campaigns', {
    ...{ tenant: TENANT, name: 'Flow', from: TENANT_NUMBER, calling_hours: 'any', ring_secs: 20 },
    voicemail: 'Please call us back.',
    flow: [
      { id: 'who', ask: 'Enter your year of birth.', digits: 4, expect: '{{born}}', tries: 3 },
      {
        id: 'coming',
        ask: `You have ${SECRET}. Are you coming?`,
        keys: { 1: { record: 'yes' }, 2: { record: 'no' }, 9: { opt_out: true } },
      },
      { id: 'rating', ask: 'Were we good last time?', keys: { 1: { record: 'good' }, 9: { record: 'bad' } } },
      { id: 'guests', ask: 'How many guests will come?', digits: { min: 1, max: 2 } },
      { id: 'note', ask: 'Leave us a note.', listen: '8s' },
    ],
    retry: {
      max_attempts: MAX_ATTEMPTS,
      after: Object.fromEntries([...RETRIED, 'partial'].map((outcome) => [outcome, '1s'])),
    },
  });
  const file = `phone,born\n${[...IN_FLOW].map((phone) => `${phone},${BORN}\n`).join('')}`;
  await api.send('PUT', `/campaigns/${id}/contacts`, Readable.from([file]));
  await api.send('POST', `/campaigns/${id}/start`, {});
}

/** By the simulator's record. */
export async function wrongFlows({ record }, sql) {
  const refused = new Set(record.refused.map(({ controlId }) => controlId));
  const legs = record.legs.filter(({ to, controlId }) => IN_FLOW.has(to) && !refused.has(controlId));
  const calls = await sql(
    `SELECT id, script, outcome, ${answersOfCall('calls.id')} AS answers,
       (SELECT count(audio)::integer FROM recordings WHERE call_id = calls.id) AS recordings
     FROM calls WHERE script ? 'flow'`,
  );
  return legs.flatMap((leg) => {
    const { id, script, outcome, answers, recordings } = calls.find((call) => call.id === callIdOf(leg));
    const optedOut = optOutKeysOn(leg, script).length > 0;
    const isWhole = leg.vanished.length === 0;
    return [
      ...misfiled(leg, script, answers).map((question) => `has an answer to ${question} that was not given`),
      leg.speeches.some(({ content }) => content.includes(SECRET)) &&
        !leg.answers.includes(BORN) &&
        'gave its details to a stranger',
      (outcome === 'opted_out' ? !optedOut : optedOut && isWhole) && 'is wrong about an opt-out',
      outcome === 'delivered' &&
        leg.recordings.length === 0 &&
        isWhole &&
        'is delivered, though it never got to its last question',
      recordings !== leg.recordings.length && `has ${recordings} of ${leg.recordings.length} recordings`,
      legs.filter(({ to }) => to === leg.to).length > MAX_ATTEMPTS && 'went past its cap',
    ].flatMap((fault) => (fault ? `flow: call ${id} ${fault}` : []));
  });
}
