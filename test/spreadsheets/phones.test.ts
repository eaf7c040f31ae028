import fc from 'fast-check';
import { locatePhone, readPhone } from '../../src/spreadsheets/phones';
import { zoneNamed, zonesOf } from '../../src/spreadsheets/zones';
import { read } from './read';

test.each([
  '(202) 555-0143',
  '1-202-555-0143',
  '202.555.0143',
  '2025550143.0',
  "'+12025550143",
  '(+1) 202 555 0143',
  'tel:+1-202-555-0143',
  '\u202A+1 (202) 555\u20110143\u202C',
  '202\u00A0555\u202F0143',
  '２０２５５５０１４３',
])('reads %j', (typed) => expect(readPhone(typed, 'US')).toEqual({ phone: '+12025550143' }));

test.each([
  ['4.42079E+11', 'format the column as text'],
  ['2,02555E+09', 'format the column as text'],
  ['', 'empty'],
  ['555-0143', 'not a valid'],
  ['202-555-O143', 'not a valid'],
  ['call 202-555-0143 after six', 'not a valid'],
  ['202-555-0143 / 202-555-0144', 'not a valid'],
  ['202-555-0143 x12', 'extension'],
  ['900-555-0143', 'premium-rate'],
  ['911', 'not a valid'],
])('refuses %j', (typed, reason) =>
  expect(readPhone(typed, 'US')).toEqual({ refusal: expect.stringContaining(reason) }),
);

test('three spellings of one British number are one contact', async () => {
  const { rows } = await read('phone\n02079460123\n2079460123\n442079460123\n', { country: 'GB' });
  expect(rows.map(({ phone, outcome }) => [phone, outcome])).toEqual([
    ['+442079460123', undefined],
    ['+442079460123', 'duplicate'],
    ['+442079460123', 'duplicate'],
  ]);
});

test.each([
  ['+52 1 55 5555 0143', 'US'],
  ['5215555550143', 'MX'],
  ['044 55 5555 0143', 'MX'],
  ['01 55 5555 0143', 'MX'],
  ['55 5555 0143', 'MX'],
])('%s in %s is the Mexican number without its old prefix', (typed, country) =>
  expect(readPhone(typed, country)).toEqual({ phone: '+525555550143' }),
);

test('a North American number reads the same once its exchange is known', () =>
  fc.assert(
    fc.property(
      fc.integer({ min: 200_000, max: 999_999 }),
      fc.array(fc.integer({ min: 10_000, max: 19_999 }), { minLength: 3, maxLength: 3 }),
      fc.constantFrom('US', 'CA'),
      (exchange, lines, country) => {
        // With a space in front, a number always goes to the library.
        for (const typed of lines.map((line) => `${exchange}${String(line).slice(1)}`))
          expect(locatePhone(typed, country)).toEqual(locatePhone(`  ${typed}`, country));
      },
    ),
    { seed: 3, numRuns: 1500 },
  ));

test('a number gives every zone that it may be in', () => {
  expect(zonesOf('+12025550143')).toBe('America/New_York');
  expect(zonesOf('+19075550143')).toBe('America/Adak America/Anchorage');
  expect(zonesOf('+18005550143')).toBe('America/Chicago America/Denver America/Los_Angeles America/New_York');
});

test('a zone is known by its name, and never by an abbreviation', () => {
  expect(['america/new york', 'US/Pacific', 'UTC'].map(zoneNamed)).toEqual([
    'America/New_York',
    'US/Pacific',
    'UTC',
  ]);
  expect(['EST', 'IST', 'America/Gotham', '-5'].filter(zoneNamed)).toEqual([]);
});
