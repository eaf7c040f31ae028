import { factsOf } from '../../src/conversation/facts';
import { numbersMeantBy } from '../../src/operations/phone-search';
import { progressOf } from '../../src/operations/progress';
import { webhookStateOf } from '../../src/operations/webhook-health';
import { timingAt } from '../../src/platform/timing';

const START = Date.parse('2030-01-01T00:00:00Z');
const at = (secs) => START + secs * 1000;
const script = {
  ringSecs: 30,
  timeLimitSecs: 600,
  detection: 'none',
  message: { text: 'Hello' },
  voicemail: null,
  keys: {},
};

const sent = (step, secs, more = {}) => ({
  step,
  sends: 1,
  firstSentAt: at(secs),
  lastSentAt: at(secs),
  result: 'accepted',
  ...more,
});
const event = (kind, secs, more = {}) => ({
  id: kind,
  kind,
  leg: 'main',
  at: at(secs),
  seenAt: at(secs),
  ...more,
});

function progressAt(secs, entries) {
  const log = {
    controlId: entries.commands ? 'v3:a' : null,
    commands: [],
    events: [],
    findings: [],
    ...entries,
  };
  const situation = { facts: factsOf(log), script, callerId: '', timing: timingAt(1), now: at(secs) };
  const { state, since, waitingFor, until, stuck } = progressOf(situation, log, START);
  return [state, (since - START) / 1000, waitingFor, (until - START) / 1000, stuck && 'stuck'];
}

const ringing = { commands: [sent('dial', 1)] };
const speaking = { commands: [sent('dial', 1), sent('message', 8)], events: [event('answered', 7)] };
const hungUp = { ...speaking, events: [...speaking.events, event('hangup', 9, { cause: 'normal' })] };
const hangingUp = (last) => ({
  ...speaking,
  commands: [...speaking.commands, sent('hangup', 10, { sends: 4, lastSentAt: at(last) })],
});

test.each([
  ['just admitted', 1, {}, ['queued', 0, 'a worker to dial it', 0, null]],
  ['never dialed', 6, {}, ['queued', 0, 'a worker to dial it', 0, 'stuck']],
  ['ringing for long', 40, ringing, ['ringing', 1, 'an answer', 41, null]],
  ['just past its deadline', 44, ringing, ['ringing', 1, 'a worker to ask the carrier about it', 41, null]],
  [
    'well past its deadline',
    47,
    ringing,
    ['ringing', 1, 'a worker to ask the carrier about it', 41, 'stuck'],
  ],
  ['playing its message', 12, speaking, ['speaking', 8, 'the end of the message', 19, null]],
  [
    'answered to dead air',
    13,
    { ...ringing, events: speaking.events },
    ['answered', 7, 'a worker to send the message', 7, 'stuck'],
  ],
  ['just ended', 10, hungUp, ['ending', 9, 'a worker to settle it', 9, null]],
  ['ended and never settled', 15, hungUp, ['ending', 9, 'a worker to settle it', 9, 'stuck']],
  ['being hung up', 21, hangingUp(20), ['hanging_up', 10, 'the hangup', 25, null]],
  ['up after many hangups', 31, hangingUp(30), ['hanging_up', 10, 'the hangup', 35, 'stuck']],
])('a call %s', (_what, secs, entries, expected) => {
  expect(progressAt(secs, entries)).toEqual(expected);
});

test.each([
  [
    '+12025550143',
    [
      '+1 202 555 0143',
      '(202) 555-0143',
      '202.555.0143',
      '1-202-555-0143',
      ' 12025550143',
      "'+12025550143",
      '001 202 555 0143',
    ],
  ],
  [
    '+442079460123',
    ['020 7946 0123', '+44 (0)20 7946 0123', '442079460123', '011 44 20 7946 0123', '0044 20 7946 0123'],
  ],
])('%s is found in any usual spelling', (number, spellings) => {
  expect(spellings.filter((spelling) => !numbersMeantBy(spelling).includes(number))).toEqual([]);
});

test('a number with its country code means only itself, and part of one is no number', () => {
  expect(numbersMeantBy('+1 202 555 0143')).toEqual(['+12025550143']);
  expect(numbersMeantBy('0143')).toEqual([]);
});

test.each([
  [{}, false, 'idle'],
  [{ received: 100, late: 2 }, false, 'healthy'],
  [{ received: 90, recovered: 10 }, false, 'degraded'],
  [{ received: 100, backlog: 1 }, false, 'degraded'],
  [{ received: 100 }, true, 'silent'],
])('webhooks with %j are judged', (counts, silenced, state) => {
  expect(webhookStateOf({ received: 0, late: 0, recovered: 0, backlog: 0, ...counts }, silenced)).toBe(state);
});
