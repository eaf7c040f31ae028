import { parse } from 'yaml';
import { callDefinition } from '../../src/conversation/call-definition';
import { languageTag } from '../../src/conversation/language-names';
import { lackingValue, scriptFor, scriptProblem, valuesOf } from '../../src/conversation/scripting';
import { languageMistakes } from '../../src/conversation/speech';
import { textFor } from '../../src/conversation/wording';
import { timingAt } from '../../src/platform/timing';
import { CALLER_ID } from '../support/phones';

const BASE = {
  from: CALLER_ID,
  language: '{{Language|en-GB}}',
  message: { en: 'Hello.', Spanish: 'Hola.' },
  keys: { 1: { record: 'yes' } },
};
const define = (yaml = '{}') => callDefinition.parse({ ...BASE, ...parse(yaml) });
const heardIn = (language, yaml?) => {
  const { message, keys } = scriptFor(
    define(yaml),
    ['language', 'words'],
    [language, 'Bonjour.'],
    timingAt(1),
  );
  return [message, keys[1].say].map(({ text, voice }) => `${voice.split('.').at(-1)}: ${text}`);
};

test('a language is known by its tags and its names', () => {
  const spanish = [
    'es',
    'ES',
    'spa',
    'Spanish',
    'Español',
    ' espanol ',
    'Español (México)',
    'Espagnol',
    'Castellano',
  ];
  expect(new Set(spanish.map(languageTag))).toEqual(new Set(['es']));
  expect(['es_mx', 'Tiếng Việt', '中文', 'Tagalog', 'tl'].map(languageTag)).toEqual([
    'es-MX',
    'vi',
    'zh',
    'fil',
    'fil',
  ]);
  expect(['', 'n/a', 'zz', 'audio', 'constructor', '42'].map(languageTag).filter(Boolean)).toEqual([]);
});

test.each([
  ['Español', '{}', ['Lupe: Hola.', 'Lupe: Gracias. Adiós.']],
  ['es-MX', '{}', ['Mia: Hola.', 'Mia: Gracias. Adiós.']],
  ['English', '{}', ['Amy: Hello.', 'Amy: Thank you. Goodbye.']],
  ['', '{}', ['Amy: Hello.', 'Amy: Thank you. Goodbye.']],
  ['French', '{}', ['Amy: Hello.', 'Amy: Thank you. Goodbye.']],
  ['French', 'message: "{{words}}"', ['Lea: Bonjour.', 'Lea: Merci. Au revoir.']],
  ['es', '{voice: Brian, phrases: {recorded: Cheers.}}', ['Lupe: Hola.', 'Lupe: Gracias. Adiós.']],
  ['en', '{voice: Brian, phrases: {recorded: Cheers.}}', ['Brian: Hello.', 'Brian: Cheers.']],
  ['es', 'keys: {1: {say: Thanks.}}', ['Lupe: Hola.', 'Amy: Thanks.']],
  [
    'vi',
    '{message: {en: Hello., vi: Xin chào.}, voice: {vi: HoaiMy}}',
    ['HoaiMy: Xin chào.', 'Amy: Thank you. Goodbye.'],
  ],
])('a row in "%s" of %s hears each prompt in a voice that matches its words', (language, yaml, heard) => {
  expect(heardIn(language, yaml)).toEqual(heard);
});

test('a row needs, and is measured by, only the words of its own language', () => {
  const definition = define('message: {en: "On {{day}}", es: "El {{dia}} {{dia}} {{dia}}"}');
  const columns = ['language', 'day', 'dia'];
  expect(textFor(definition, definition.message, valuesOf(columns, ['en', 'Monday', '']))).toBe('On Monday');
  expect(lackingValue(definition, valuesOf(columns, ['en', 'Monday', '']))).toBeUndefined();
  expect(lackingValue(definition, valuesOf(columns, ['es', 'Monday', '']))).toBe('dia');
  expect(scriptProblem(definition, columns, ['en', '', 'a'.repeat(1500)])).toBeUndefined();
  expect(scriptProblem(definition, columns, ['es', '', 'a'.repeat(1500)])).toMatch(/message is longer/);
});

test.each([
  ['message: {es: Hola.}', /^message: needs words in the default language, en-GB/],
  ['message: {en: Hi., es: Hola., Spanish: Hola.}', /one language twice/],
  ['message: {en: Hi., vi: Chào.}', /^message.vi: needs a voice that speaks Vietnamese/],
])('%s is a mistake', (yaml, mend) => {
  expect(languageMistakes(define(yaml)).map(({ path, message }) => `${path.join('.')}: ${message}`)).toEqual([
    expect.stringMatching(mend),
  ]);
});
