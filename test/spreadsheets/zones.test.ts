import { definitionSchema } from '../../src/campaigns/definition';
import { rowValidatorFor } from '../../src/campaigns/row-validator';
import { scheduleOf } from '../../src/campaigns/schedule';
import { localTime } from '../../src/cli/times';
import { nextWindow, WEEKDAYS } from '../../src/permission/hours';
import { zonesOf } from '../../src/spreadsheets/zones';
import { CALLER_ID } from '../support/phones';

describe('since British Columbia and Alberta stopped changing their clocks', () => {
  test.each([
    ['+16045550143', '2027-01-21T04:00:00.000Z'],
    ['+14035550143', '2027-01-21T03:00:00.000Z'],
  ])('hours until 21:00 close for %s at %s', (number, closes) => {
    const hours = { days: WEEKDAYS, from: '09:00', to: '21:00', skip: [] };
    expect(nextWindow(hours, zonesOf(number), Date.parse('2027-01-20T20:00Z')).closesAt).toBe(
      Date.parse(closes),
    );
  });

  test('a start and a printed time follow too', () => {
    const { startAt } = scheduleOf({ start_at: '2027-01-20 9:00', timezone: 'America/Vancouver' }, 0);
    expect(startAt.toISOString()).toBe('2027-01-20T16:00:00.000Z');
    expect(localTime(startAt.toISOString(), 'America/Vancouver')).toBe('Wed 2027-01-20 09:00 MST');
  });
});

test.each([
  ['+13125550143', 'EST', 'America/New_York'],
  ['+13125550143', 'Eastern Standard Time', 'America/New_York'],
  ['+12025550143', '(GMT-06:00) Central Time (US & Canada)', 'America/Chicago'],
  ['+12025550143', 'pt', 'America/Los_Angeles'],
  ['+12025550143', 'MST', 'America/Denver'],
  ['+16025550143', 'MST', 'America/Phoenix'],
  ['+16045550143', 'Pacific', 'America/Vancouver'],
  ['+17875550143', 'AST', 'America/Puerto_Rico'],
  ['+12025550143', 'IST', undefined],
  ['+61255500143', 'EST', undefined],
])('for %s, a timezone of %j is %s', (number, name, zones) => {
  const definition = definitionSchema.parse({
    name: 'A',
    from: CALLER_ID,
    message: 'Hi.',
    allow_countries: ['CA', 'PR', 'AU'],
  });
  const validator = rowValidatorFor(definition, {
    columns: ['phone', 'Time zone'],
    phoneIndex: 0,
    headerLine: 1,
  });
  expect(validator.verdictOn({ line: 2, cells: [number, name] })).toMatchObject(
    zones ? { zones } : { reason: expect.stringContaining('the timezone is not') },
  );
});
