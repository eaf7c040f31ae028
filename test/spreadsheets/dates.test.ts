import { timeReader } from '../../src/spreadsheets/dates';

const NOW = Date.parse('2027-02-20T12:00:00Z');

function read(text, country) {
  const found = timeReader(country, NOW)(text);
  if ('refusal' in found) return found.refusal;
  const shown = new Date(found.clock).toISOString().replace('T', ' ');
  return [shown.slice(0, found.dateOnly ? 10 : 16), found.zone].filter(Boolean).join(' ');
}

test.each([
  ['US', '2027-03-01 14:30'],
  ['US', '2027-03-01T14:30:00.000'],
  ['US', '2027/3/1 14:30'],
  ['US', '3/1/2027 2:30 PM'],
  ['US', '03/01/27 02:30:00 pm'],
  ['US', '3/1/2027 2:30p'],
  ['US', '3/1/2027\u00a02:30\u202fp.m.'],
  ['US', '3-1-2027 1430'],
  ['US', '3/1/2027 2:30-3:00 PM'],
  ['US', '3/1/2027 14:30 - 15:00'],
  ['US', '2:30 PM 3/1/2027'],
  ['US', '2:30 PM on March 1, 2027'],
  ['US', 'Monday, March 1st, 2027 at 2:30 PM'],
  ['US', 'Mon 3/1/2027 2:30PM'],
  ['US', 'Mar. 1, 2027 2:30 PM'],
  ['US', 'Mon Mar 1 2:30 PM'],
  ['US', '01-MAR-27 02.30 PM'],
  ['US', '01MAR2027:14:30:00'],
  ['US', '1-Mar 14:30'],
  ['US', '202703011430'],
  ['US', '20270301T143000'],
  ['US', '46447.6041666667'],
  ['US', '46447 14:30'],
  ['US', '46447 0.6041666667'],
  ['GB', '01/03/2027 14:30'],
  ['GB', '1/3/27 2.30pm'],
  ['GB', '01/03/2027 14.30'],
  ['GB', '1st of March 2027, 14:30'],
  ['DE', '01.03.2027 14:30 Uhr'],
  ['DE', 'Montag, 1. März 2027 um 14.30 Uhr'],
  ['FR', '1er mars 2027 à 14h30'],
  ['MX', '1 de marzo de 2027 2:30 p. m.'],
  ['PL', '1 marca 2027 r. 14:30'],
  ['CA', '2027-03-01 2:30 PM'],
  [undefined, '1 March 2027 14:30'],
])('in %s, %s is half past two on the first of March', (country, text) =>
  expect(read(text, country)).toBe('2027-03-01 14:30'),
);

test.each([
  ['US', '3/1/2027 12:00 AM', '2027-03-01 00:00'],
  ['US', '3/1/2027 12:15 PM', '2027-03-01 12:15'],
  ['US', '3/1/2027 noon', '2027-03-01 12:00'],
  ['US', '3/1/2027 9 AM', '2027-03-01 09:00'],
  ['US', '3/1/2027 9:30', '2027-03-01 09:30'],
  ['US', '3/1/2027 11:30-12:00 PM', '2027-03-01 11:30'],
  ['US', '3/1/2027', '2027-03-01'],
  ['US', 'March 1 2027', '2027-03-01'],
  ['US', 'Sept 1 2027', '2027-09-01'],
  ['US', 'Dec 30 9:00', '2026-12-30 09:00'],
  ['US', '20270301', '2027-03-01'],
  ['DE', '01.03.27', '2027-03-01'],
  ['DE', '1.3.2027 5:30', '2027-03-01 05:30'],
  ['FR', '3 févr. 2027 9h', '2027-02-03 09:00'],
  ['CA', '13/03/2027 09:00', '2027-03-13 09:00'],
  [undefined, '03/03/2027 09:00', '2027-03-03 09:00'],
  ['US', '2027-03-01T14:30:00Z', '2027-03-01 14:30 Z'],
  ['US', '2027-03-01T14:30-05:00', '2027-03-01 14:30 -05:00'],
  ['US', '2027-03-01 14:30-05:00', '2027-03-01 14:30 -05:00'],
  ['US', '2027-03-01 14:30:00-05', '2027-03-01 14:30 -05'],
  ['US', '2027-03-01 14:30:00 +0100', '2027-03-01 14:30 +0100'],
  ['US', '3/1/2027 2:30 PM EST', '2027-03-01 14:30 EST'],
  ['US', '3/1/2027 14:30 PT', '2027-03-01 14:30 PT'],
])('in %s, %s is %s', (country, text, meant) => expect(read(text, country)).toBe(meant));

test.each([
  [undefined, '01/03/2027 14:30', /day or its month first/],
  ['CA', '01/03/2027 14:30', /day or its month first/],
  ['US', '01.03.2027 14:30', /day or its month first/],
  ['SE', '27-03-01 14:30', /day or its month first/],
  ['US', '13/03/2027 14:30', /does not have its month first/],
  ['GB', '3/13/2027 14:30', /does not have its day first/],
  ['US', '3/1/2027 2:30', /morning or the afternoon/],
  ['US', 'Tuesday 3/1/2027 14:30', /weekday/],
  ['US', '3/1/2027 25:00', /does not exist/],
  ['US', '2/30/2027 14:30', /no date and time/],
  ['US', '14:30', /has no date/],
  ['US', '2:30 PM', /has no date/],
  ['US', 'tomorrow 14:30', /no date and time/],
  ['US', 'TBD', /no date and time/],
])('in %s, %s is refused', (country, text, why) => expect(read(text, country)).toMatch(why));
