import { mentionOf } from '../../src/spreadsheets/mentions';

test.each([
  [
    '+12025550143',
    [
      '+12025550143',
      '2025550143',
      '(202) 555-0143',
      '1-202-555-0143',
      "'+1 202.555.0143",
      '2025550143.0',
      'ring 202 555 0143, not me',
      '%2B12025550143',
      '%28202%29%20555-0143',
      '0012025550143',
    ],
  ],
  [
    '+442079460123',
    ['020 7946 0123', '+44 (0)20 7946 0123', '442079460123', '0044 20 7946 0123', '2079460123'],
  ],
  ['+525555550143', ['+52 1 55 5555 0143', '044 55 5555 0143']],
])('%s is found however it is spelt', (phone, spellings) => {
  expect(spellings.filter((text) => !new RegExp(mentionOf(phone)).test(text))).toEqual([]);
});

test('a longer or another number is not a mention', () => {
  const others = ['+120255501430', '92025550143', '+12025550144', '["202","5550143"]', '+442025550143'];
  expect(others.filter((text) => new RegExp(mentionOf('+12025550143')).test(text))).toEqual([]);
});
