import { Readable } from 'node:stream';
import { phones } from '../support/phones';
import { TENANT, TENANT_NUMBER } from './workload';

const ROWS = 40;
const ROUNDS = 2;
const [MOBILES, HOMES] = [phones(ROWS, 1200), phones(ROWS, 1200 + ROWS)];
/** A reply that was stored this long before an attempt must have stopped it, frozen workers and all. */
const GRACE_MS = 5000;

export const IN_SEQUENCE = new Set([...MOBILES, ...HOMES]);

/** A text, a wait and a call, twice over and to two numbers. Every other person answers the text. */
export async function startSequence({ api }, { messaging }) {
  messaging.answerTo = ({ to }) => (IN_SEQUENCE.has(to) && Number(to.at(-1)) % 2 === 0 ? 'Yes' : undefined);
  const { id } = await api.send('POST', '/campaigns', {
    ...{ tenant: TENANT, name: 'Sequence', from: TENANT_NUMBER, calling_hours: 'any', ring_secs: 20 },
    phone_column: ['mobile', 'home'],
    text: 'Reply YES to confirm.',
    replies: { confirmed: ['yes'] },
    message: 'Press 1 to confirm, or 9 to opt out.',
    keys: { 1: { record: 'confirmed' }, 9: { opt_out: true } },
    sequence: ['text', { wait: '8s' }, 'call'],
    until: 'answer',
    repeat: { every: '5s', times: ROUNDS },
    retry: { max_attempts: 1 },
  });
  const file = `mobile,home\n${MOBILES.map((mobile, n) => `${mobile},${HOMES[n]}\n`).join('')}`;
  await api.send('PUT', `/campaigns/${id}/contacts`, Readable.from([file]));
  await api.send('POST', `/campaigns/${id}/start`, {});
}

/** By the simulator's record. */
export async function wrongSequences({ record, messaging }, messages, sql) {
  const refused = new Set(record.refused.map(({ controlId }) => controlId));
  const legs = record.legs.filter(({ controlId }) => !refused.has(controlId));
  const contacts = await sql('SELECT * FROM contacts WHERE other_phones IS NOT NULL');
  return contacts.flatMap(({ phone, other_phones: [home], state, outcome, answer }) => {
    const textsTo = (number) => messaging.record.sent.filter(({ to }) => to === number).map(({ at }) => at);
    const callsTo = (number) => legs.filter(({ to }) => to === number).map(({ startedAt }) => startedAt);
    const made = [phone, home].flatMap((number) => [textsTo(number), callsTo(number)]);
    const reply = messages.find(({ from_phone }) => from_phone === phone || from_phone === home);
    return [
      made.some((times) => times.length > ROUNDS) && 'was contacted past its cap',
      reply && answer !== 'confirmed' && 'lost its reply',
      reply && made.flat().some((at) => at > +reply.stored_at + GRACE_MS) && 'was contacted after its answer',
      (state !== 'done' || ['cancelled', 'expired'].includes(outcome) || made.flat().length === 0) &&
        'was dropped',
    ].flatMap((fault) => (fault ? `sequence: ${phone} ${fault}` : []));
  });
}
