import { CALLER_ID, phone } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';
import { request } from './requests';

const [BUSY, UNANSWERED] = [phone(50), phone(51)];
const SCRIPT = { from: CALLER_ID, message: 'Ready.', calling_hours: 'any', retry: { max_attempts: 1 } };

let rig;
beforeAll(async () => {
  const callee = (to) => ({ [BUSY]: { is: 'busy' }, [UNANSWERED]: { is: 'no_answer' } })[to] ?? LISTENER;
  rig = await startRig({ behaviour: { callee } });
});
afterAll(() => rig.stop());

const call = (to, more = {}) => request(rig, 'POST', '/calls', { body: { ...SCRIPT, to, ...more } });
const shown = (id, wanted = ({ outcome }) => outcome) =>
  until(async () => {
    const report = await rig.api.get(`/calls/${id}`);
    return wanted(report) && report;
  }, 'the call to get there');
const dialsTo = (number) => rig.simulator.record.legs.filter(({ to }) => to === number).length;

test("a single call's id shows the call to its end, and is still a campaign's", async () => {
  const { id } = (await call(phone(0), { reference: 'order 1' })).json;
  expect(await rig.api.get(`/calls/${id}`)).toMatchObject({ id, phone: phone(0), reference: 'order 1' });
  const { attempts, timeline, ...over } = await shown(id);
  expect(over).toMatchObject({ id, outcome: 'delivered', progress: null, cost: '0.007' });
  expect(timeline.map(({ name }) => name)).toContain('call.answered');
  expect(await rig.api.get(`/calls/${attempts[0]}`)).toMatchObject({ campaign: id, outcome: 'delivered' });
  expect((await rig.finished(id)).totals.dials).toBe(1);
  expect(await rig.api.send('POST', `/calls/${id}/hangup`)).toMatchObject({ outcome: 'delivered' });
});

test('a call that is hung up before its dial is never dialed', async () => {
  const { id } = (await call(phone(1), { start_at: '2999-01-01T00:00:00Z' })).json;
  expect(await rig.api.get(`/calls/${id}`)).toMatchObject({
    outcome: null,
    attempts: [],
    progress: { state: 'queued' },
  });
  await rig.api.send('POST', `/calls/${id}/hangup`);
  expect([(await shown(id)).outcome, dialsTo(phone(1))]).toEqual(['cancelled', 0]);
});

test('a call that waits for a retry has no outcome yet, and a hangup ends the wait', async () => {
  const { id } = (await call(BUSY, { retry: { max_attempts: 2, after: { busy: '1h' } } })).json;
  const waiting = await shown(id, ({ progress }) => progress.waiting_for.includes('retry'));
  expect([waiting.outcome, waiting.attempts.length]).toEqual([null, 1]);
  await rig.api.send('POST', `/calls/${id}/hangup`);
  expect([(await shown(id)).outcome, dialsTo(BUSY)]).toEqual(['busy', 1]);
});

test('a ringing call is hung up, and not tried again', async () => {
  const { id } = (await call(UNANSWERED, { ring_secs: 120, retry: { max_attempts: 3 } })).json;
  await shown(id, ({ progress }) => progress.state === 'ringing');
  await rig.api.send('POST', `/calls/${id}/hangup`);
  expect([(await shown(id)).outcome, dialsTo(UNANSWERED)]).toEqual(['cancelled', 1]);
});

test('a repeated key gives the first call, at the same moment and after an opt-out', async () => {
  const replies = await Promise.all([1, 2, 3, 4].map(() => call(phone(2), { key: 'order 2' })));
  const { id } = replies[0].json;
  expect(replies.map(({ json }) => json.id)).toEqual([id, id, id, id]);
  await rig.finished(id);
  await rig.api.send('POST', '/do-not-call', { phones: [phone(2)] });
  expect((await call(phone(2), { key: 'order 2' })).json).toMatchObject({ id, result: 'already_finished' });
  expect((await call(phone(2), { key: 'order 3' })).json).toMatchObject({ status: 422, code: 'do_not_call' });
  expect(dialsTo(phone(2))).toBe(1);
});

test('a call whose last step fails leaves no row behind', async () => {
  await rig.sql(`ALTER TABLE campaigns ADD CONSTRAINT doomed CHECK (name <> 'Doomed' OR state = 'draft')`);
  await rig.sql(`CREATE RULE kept AS ON DELETE TO campaigns DO INSTEAD NOTHING`);
  expect((await call(phone(3), { name: 'Doomed' })).status).toBe(500);
  await rig.sql('DROP RULE kept ON campaigns');
  expect(await rig.sql(`SELECT FROM campaigns WHERE name = 'Doomed'`)).toEqual([]);
});

test('calls, texts and campaigns are found by their reference', async () => {
  const reference = 'batch 7';
  const single = (await call(phone(4), { reference })).json.id;
  const campaign = await rig.start([BUSY], { reference, text_unreached: 'We missed you.' });
  await Promise.all([rig.finished(single), rig.finished(campaign)]);
  const found = async (path, field, query = {}) =>
    (await rig.api.list(path, { reference, ...query })).map((item) => item[field]).sort();
  expect(await found('/calls', 'phone')).toEqual([phone(4), BUSY]);
  expect(await found('/campaigns', 'id')).toEqual([single, campaign].sort());
  expect(await found('/campaigns', 'id', { single: false })).toEqual([campaign]);
  await until(async () => (await found('/messages/outgoing', 'to')).join() === BUSY, 'the text');
  for (const path of ['/calls', '/campaigns', '/messages/outgoing'])
    expect(await found(path, 'id', { reference: 'batch' })).toEqual([]);
});
