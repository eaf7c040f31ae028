import { judge, mailboxGotMessage } from '../../src/simulator/judge';
import { documentedQuirks } from '../../src/simulator/quirks';
import { CALLER_ID, phone } from '../support/phones';
import { LISTENER } from '../support/rig';
import { until } from '../support/wait';
import { connect } from './connect';

const SCREENING = 'premium_ios_call_screening_detection';
const MACHINE = { is: 'machine', beepSecs: 20, pauseSecs: 10 };
const speech = { payload: 'The water is off until noon today.', voice: 'female' };
const state = (name) => Buffer.from(name).toString('base64');

/** One answered call, with what its events said, in the order in which they were made. */
async function answeredBy(callee, dialed = {}, { timeScale = 100, ...behaviour } = {}) {
  const { simulator, sdk, dial } = await connect({
    timeScale,
    behaviour: { everyCallee: { ...LISTENER, ...callee }, ...behaviour },
  });
  const id = (await dial(phone(0), dialed)).data.call_control_id;
  const leg = simulator.exchange.legs.get(id).record;
  await until(() => leg.answeredAt);
  const events = () =>
    simulator.webhooks.log.map(({ event }) => ({ type: event.event_type, ...event.payload }));
  return {
    id,
    leg,
    events,
    actions: sdk.calls.actions,
    event: (type) => until(() => events().find((event) => event.type === type)),
  };
}

const patient = { answering_machine_detection_config: { greeting_total_analysis_time_millis: 30_000 } };

test.each([
  ['detect', MACHINE, {}, ['machine']],
  ['detect', { verdictSecs: 5 }, {}, ['not_sure']],
  ['detect_beep', MACHINE, {}, ['beep_detected']],
  ['detect_words', MACHINE, {}, ['machine', 'beep_detected']],
  ['detect_words', { ...MACHINE, beepSecs: null }, {}, ['machine', 'not_sure']],
  ['greeting_end', MACHINE, patient, ['machine', 'ended']],
  ['premium', { ...MACHINE, beepSecs: 1 }, {}, ['beep_detected']],
  ['premium', { ...MACHINE, beepSecs: 35 }, {}, ['machine', 'no_beep_detected']],
  [SCREENING, MACHINE, {}, ['machine', 'prompt_ended', 'beep_detected']],
  [
    SCREENING,
    { is: 'screening', beepSecs: 8 },
    {},
    ['machine', 'prompt_ended', 'screening', 'machine', 'beep_detected'],
  ],
])('%s hears %j', async (mode, callee, more, results) => {
  const { leg, events } = await answeredBy(
    { ...callee, staysSecs: 50 },
    { answering_machine_detection: mode, ...more },
    { timeScale: 200 },
  );
  await until(() => leg.endedAt);
  expect(events().flatMap(({ result }) => result ?? [])).toEqual(results);
});

test('greeting_end gives up on a greeting after 5 s, and by the documents detect_beep has a verdict', async () => {
  const hasty = await answeredBy(
    { ...MACHINE, beepSecs: 1000 },
    { answering_machine_detection: 'greeting_end' },
  );
  expect([(await hasty.event('call.machine.greeting.ended')).result, hasty.leg.beepAt]).toEqual([
    'ended',
    null,
  ]);
  const documented = await answeredBy(
    MACHINE,
    { answering_machine_detection: 'detect_beep' },
    { quirks: documentedQuirks() },
  );
  expect((await documented.event('call.machine.detection.ended')).result).toBe('machine');
});

test('the beep cuts a speech and leaves the call up, and only one begun after it reaches the mailbox', async () => {
  const { id, leg, actions, event } = await answeredBy(
    MACHINE,
    { answering_machine_detection: 'premium' },
    { timeScale: 20 },
  );
  const outcome = () =>
    judge([leg], { optOutKeys: [], perMinute: 0, firstSecs: 60, nextSecs: 60 })[0].outcome;
  await actions.speak(id, speech);
  await actions.gatherUsingSpeak(id, { ...speech, payload: speech.payload.repeat(20) });
  expect((await event('call.gather.ended')).status).toBe('cancelled_amd');
  expect([leg.speeches[0].completed, mailboxGotMessage(leg), outcome()]).toEqual([true, false, 'machine']);
  await actions.speak(id, speech);
  await until(() => mailboxGotMessage(leg));
  expect(outcome()).toBe('voicemail');
});

test.each([
  [['1911'], { minimum_digits: 4, maximum_digits: 4 }, '1911', 'valid', 1],
  [['12#'], { maximum_digits: 3 }, '12', 'valid', 1],
  [['1'], { minimum_digits: 2, maximum_tries: 1 }, '1', 'invalid', 1],
  [['5', '1'], { valid_digits: '12', maximum_digits: 1, invalid_payload: 'No.' }, '1', 'valid', 3],
  [[], { timeout_millis: 1000 }, '', 'timeout', 3],
])('pressing %j in a gather of %j', async (presses, rules, digits, status, speeches) => {
  const { id, leg, actions, event } = await answeredBy({ presses });
  await actions.gatherUsingSpeak(id, { ...speech, ...rules });
  expect(await event('call.gather.ended')).toMatchObject({ digits, status });
  expect(leg.speeches).toHaveLength(speeches);
});

test('the end of a prompt carries the state of the latest command that had one', async () => {
  const { id, actions, event } = await answeredBy({});
  await actions.gatherUsingSpeak(id, { ...speech, maximum_tries: 9, client_state: state('first') });
  await actions.speak(id, { ...speech, client_state: state('second') });
  await actions.stopGather(id, {});
  expect(await event('call.gather.ended')).toMatchObject({
    status: 'cancelled',
    client_state: state('second'),
  });
});

test('the time limit runs from the answer, and the cost follows the hangup', async () => {
  const { leg, event } = await answeredBy({ ringSecs: 20 }, { time_limit_secs: 60 });
  expect(await event('call.cost')).toMatchObject({ total_cost: '0.0070', billed_duration_secs: 60 });
  expect(leg.cause).toBe('time_limit');
  expect(leg.endedAt - leg.answeredAt).toBeGreaterThanOrEqual(595);
});

test('incoming calls have a limit of their own, and take no outbound channel', async () => {
  const { simulator, sdk, dial } = await connect({
    timeScale: 1,
    behaviour: { everyCallee: { is: 'no_answer' }, channelLimit: 1, inboundLimit: 1 },
  });
  const [first, second] = [1, 2].map((n) => simulator.exchange.callIn(phone(n), CALLER_ID, LISTENER).record);
  await sdk.calls.actions.answer(first.controlId, {});
  await dial(phone(0));
  expect([first.sip, second.sip, simulator.record.peakLive]).toEqual([null, '486', 1]);
});
