import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { LANGUAGES } from '../../src/conversation/languages';
import { isReaction } from '../../src/messages/reactions';
import { gistOf, intentOf } from '../../src/messages/wording';

const wordings = parse(readFileSync(`${__dirname}/wordings.yaml`, 'utf8'));

describe.each(Object.keys(wordings))('texts that are %s', (wanted) => {
  test.each(Object.keys(wordings[wanted]))('in %s', (language) => {
    const read = wordings[wanted][language].map((text) => [text, intentOf(text) ?? 'ordinary']);
    expect(read.filter(([, intent]) => intent !== wanted)).toEqual([]);
  });
});

test('opt-outs are tested in every language that a call can speak', () =>
  expect(new Set(Object.keys(wordings.stop))).toEqual(new Set(LANGUAGES.map((name) => name.slice(0, 2)))));

test('a keyword that Telnyx took as STOP is one, and its START never overrules our STOP', () => {
  expect(intentOf('LOPETA', 'STOP')).toBe('stop');
  expect(intentOf('revoke', 'START')).toBe('stop');
});

test('words of the sender’s own beside a quotation are no reaction', () => {
  expect(isReaction('Liked “See you at 9”')).toBe(true);
  expect(intentOf('Liked “See you at 9” but stop texting me')).toBe('stop');
  expect(intentOf('I said "STOP"')).toBe('stop');
});

test('the gist of a text has no accents and no courtesies', () =>
  expect(['Sí, gracias', 'Öffnungszeiten bitte', 'hello pls'].map(gistOf)).toEqual([
    'SI',
    'OFFNUNGSZEITEN',
    'HELLO',
  ]));

test.each([
  'stop ',
  'a ',
  'no ',
  'all of the ',
  'do not call me before ',
  'e',
  '“',
  'nie do mnie ',
  'hör auf ',
  'stop2',
])('a long run of %j is read in a moment', (words) => {
  const before = process.cpuUsage();
  intentOf(`${words.repeat(50_000 / words.length)}x`);
  expect(process.cpuUsage(before).user).toBeLessThan(1_000_000);
});
