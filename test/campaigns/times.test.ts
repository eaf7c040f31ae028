import { fewestChannels, groupsFor, lastDialAt } from '../../src/campaigns/estimate';
import { nextWindow, WEEKDAYS } from '../../src/permission/hours';
import { scheduleOf } from '../../src/campaigns/schedule';
import { surchargeWarnings } from '../../src/campaigns/totals';
import { zonesOf } from '../../src/spreadsheets/zones';

const OFFICE = { days: WEEKDAYS.slice(0, 5), from: '10:00', to: '17:00', skip: [] };
const at = Date.parse;
const short = (time) => new Date(time).toISOString().replace(':00.000', '');
const windowOf = (hours, zones, time) => Object.values(nextWindow(hours, zones, at(time)) ?? {}).map(short);

describe('calling hours', () => {
  test.each([
    ['America/New_York', '2027-11-07', '14:00'],
    ['America/New_York', '2027-03-14', '13:00'],
    ['America/Phoenix', '2027-01-15', '16:00'],
    ['America/Phoenix', '2027-07-15', '16:00'],
  ])('09:00 in %s on %s is %sZ', (zone, day, opens) => {
    const hours = { days: WEEKDAYS, from: '09:00', to: '21:00', skip: [] };
    expect(windowOf(hours, zone, `${day}T06:00Z`)[0]).toBe(`${day}T${opens}Z`);
  });

  test('pass over the weekend and skipped dates', () =>
    expect(windowOf({ ...OFFICE, skip: ['2027-01-11'] }, 'America/New_York', '2027-01-08T22:00Z')).toEqual([
      '2027-01-12T15:00Z',
      '2027-01-12T22:00Z',
    ]));

  test('can last until midnight', () =>
    expect(windowOf({ ...OFFICE, to: '24:00' }, 'UTC', '2027-01-08T23:00Z')[1]).toBe('2027-01-09T00:00Z'));

  test('of a toll-free number are those that both coasts share', () =>
    expect(windowOf(OFFICE, zonesOf('+18885550143'), '2027-01-11T00:00Z')).toEqual([
      '2027-01-11T18:00Z',
      '2027-01-11T22:00Z',
    ]));

  test('never open for zones that share none', () =>
    expect(windowOf(OFFICE, 'America/New_York Asia/Bangkok', '2027-01-11T00:00Z')).toEqual([]));
});

test.each([
  [{ start_at: '9:00', end_at: '17:00' }, '2027-03-13T14:00Z', '2027-03-13T22:00Z'],
  [{ end_at: '08:00' }, null, '2027-03-13T13:00Z'],
  [{ start_at: '20:00', end_at: '08:00' }, '2027-03-14T01:00Z', '2027-03-14T12:00Z'],
  [{ start_at: 'tomorrow 09:00', end_at: '17:00' }, '2027-03-14T13:00Z', '2027-03-14T21:00Z'],
  [{ start_at: '+90m', end_at: '+1d' }, '2027-03-13T16:30Z', '2027-03-14T15:00Z'],
  [
    { start_at: '2027-07-01 09:00', end_at: '2027-07-01T17:00+02:00' },
    '2027-07-01T13:00Z',
    '2027-07-01T15:00Z',
  ],
])('at 10:00 in New York, the day before the clocks change, %j runs from %s to %s', (times, start, end) => {
  const { startAt, endAt } = scheduleOf({ ...times, timezone: 'America/New_York' }, at('2027-03-13T15:00Z'));
  expect([startAt && short(startAt), short(endAt)]).toEqual([start, end]);
});

describe('the estimate', () => {
  const MONDAY = at('2027-01-11T00:00Z');
  const perMs = (channels) => channels / 30_000;

  test('40,000 half-minute calls on 5 channels take ten working days, and 48 channels do them in one', async () => {
    const groups = await groupsFor(OFFICE, [{ zones: 'America/New_York', contacts: 40_000 }], MONDAY);
    // 4,200 a day leave 2,200 for the tenth, which take 3 h 40 min.
    expect(lastDialAt(groups, perMs(5))).toBeCloseTo(at('2027-01-22T18:40Z'), -3);
    expect(
      fewestChannels(1000, (channels) => lastDialAt(groups, perMs(channels)) < at('2027-01-11T22:00Z')),
    ).toBe(48);
  });

  test('waits for the zone that opens last', async () => {
    const counts = ['America/New_York', 'Pacific/Honolulu'].map((zones) => ({ zones, contacts: 10 }));
    expect(lastDialAt(await groupsFor(OFFICE, counts, at('2027-01-11T12:00Z')), perMs(5))).toBeCloseTo(
      at('2027-01-11T20:01Z'),
      -3,
    );
  });
});

test.each([
  [{ dials: 100, answered: 100, short: 11, abandoned: 15 }, []],
  [
    { dials: 100, answered: 100, short: 13, abandoned: 0 },
    [expect.stringContaining('13% of answered calls')],
  ],
  [
    { dials: 100, answered: 60, short: 0, abandoned: 17 },
    [expect.stringContaining('17% of calls were given up')],
  ],
  [{ dials: 4, answered: 2, short: 2, abandoned: 2 }, []],
])('surcharge warnings for %j', (totals, warnings) => expect(surchargeWarnings(totals)).toEqual(warnings));
