import { sendTimer } from '../../src/campaigns/send-times';

const OFFICE = { days: ['mon', 'tue', 'wed', 'thu', 'fri'], from: '10:00', to: '17:00', skip: [] };
/** A Monday, at 07:00 in New York. */
const NOW = Date.parse('2027-03-01T12:00:00Z');

function timed(text, send_before, { zones = 'America/New_York', hours = OFFICE } = {}) {
  const found = sendTimer({ send_before, country: 'US', hours }, NOW)(text, zones);
  const shown = (time) => time && new Date(time).toISOString().slice(5, 16);
  return 'outcome' in found
    ? `${found.outcome}: ${found.reason}`
    : [shown(found.sendAt), shown(found.passesAt)];
}

test.each([
  ['on time', '3/3/2027 14:00', '24h', ['03-02T19:00', '03-03T19:00']],
  [
    'at opening, which is nearer than the evening before',
    '3/3/2027 8:30',
    '24h',
    ['03-02T15:00', '03-03T13:30'],
  ],
  [
    'before closing, which is nearer than the next morning',
    '3/3/2027 18:00',
    '24h',
    ['03-02T21:00', '03-03T23:00'],
  ],
  ['on Friday for a Monday morning', '3/8/2027 9:00', '24h', ['03-05T21:00', '03-08T14:00']],
  ['on Friday when Monday opens just before it', '3/8/2027 10:15', '24h', ['03-05T21:00', '03-08T15:15']],
  ['on Monday for that afternoon', '3/8/2027 15:00', '24h', ['03-08T15:00', '03-08T20:00']],
  ['as soon as it can if the list came late', '3/1/2027 10:15', '24h', ['03-01T15:00', '03-01T15:15']],
  ['at noon for a date alone', '3/4/2027', '1d', ['03-03T17:00', '03-04T05:00']],
  ['at its own time without send_before', '3/3/2027 14:00', undefined, ['03-03T19:00', undefined]],
  ['never early without send_before', '3/3/2027 17:30', undefined, ['03-04T15:00', undefined]],
  ['by its own offset', '2027-03-03T14:00-08:00', '2h', ['03-03T20:00', '03-03T22:00']],
  ['by a zone that it names', '3/3/2027 2 PM Central', '2h', ['03-03T18:00', '03-03T20:00']],
])('a row goes %s', (_when, text, before, times) => expect(timed(text, before)).toEqual(times));

test('a number that may be in two zones is never reminded after the earlier one has passed', () => {
  const zones = 'America/Chicago America/New_York';
  expect(timed('3/3/2027 14:00', '2h', { zones })).toEqual(['03-03T17:00', '03-03T19:00']);
  expect(timed('3/3/2027 14:00', undefined, { zones })).toEqual(['03-03T20:00', undefined]);
});

test.each([
  ['3/1/2027 6:59 AM', '24h', /^expired: its time has passed/],
  ['3/1/2027 6:30 AM', undefined, /^expired: its time has passed/],
  ['3/1/2027', '1d', /^expired: its time has passed/],
  ['3/1/2027 9:00', '24h', /^expired: its time passes before/],
  ['3/14/2027 02:30', '24h', /^suppressed: .*skip or repeat/],
  ['11/7/2027 01:30', '24h', /^suppressed: .*skip or repeat/],
  ['3/3/2027 14:00 IST', '24h', /^suppressed: .*no known time zone/],
  ['soon', '24h', /^suppressed: its send_at is no date/],
])('%s with send_before %s does not go', (text, before, why) => expect(timed(text, before)).toMatch(why));

test('a local time needs a place, even at any hour', () =>
  expect(timed('3/3/2027 14:00', '1h', { zones: '', hours: 'any' })).toMatch(/needs a time zone/));
