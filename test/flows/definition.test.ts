import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readCampaignFile } from '../../src/cli/campaign-file';
import { pathsOf } from '../../src/conversation/flow-paths';
import {
  lackingValue,
  placeholdersOf,
  scriptFor,
  scriptProblem,
  valuesOf,
} from '../../src/conversation/scripting';
import { CLINIC, define, SURVEY } from './flows';
import { timing, walk } from './walk';

const folder = mkdtempSync(join(tmpdir(), 'ringtrue-flow-'));
writeFileSync(join(folder, 'contacts.csv'), 'phone\n');

/** The first step is on line 5. */
function read(...steps) {
  const lines = steps.map((step) => (step.startsWith('{') ? `  - ${step}` : step));
  const path = join(folder, 'campaign.yaml');
  writeFileSync(
    path,
    ['name: Test', "from: '+12025550100'", 'contacts: contacts.csv', 'flow:', ...lines].join('\n'),
  );
  return () => readCampaignFile(path);
}

const ASK = '{id: q, ask: Well?, keys: {1: {record: sure}}}';
const CHECK = "{id: who, ask: Year?, digits: 4, expect: '{{born}}', otherwise: sorry}";

test.each([
  [
    [ASK, '{say: Hi., goto: nowhere}'],
    /:6: flow.1.goto: there is no step "nowhere"; it can be one of q, end/,
  ],
  [['{id: q, ask: Well?, keys: {1: {goto: lost}}}'], /:5: flow.0.keys.1.goto: there is no step "lost"/],
  [['{say: Hi., goto: end}', ASK], /:6: flow.1: nothing leads to step "q"/],
  [
    [ASK, '{id: a, say: A.}', '{id: b, say: B., goto: a}'],
    /:7: flow.2: step "b" is in a loop with no way out/,
  ],
  [[ASK, ASK], /:6: flow.1.id: an earlier step is also named "q"/],
  [
    [1, 2, 3, 4, 5, 6].map((n) => `{id: q${n}, ask: Speak., listen: 5m}`),
    /:4: flow: the longest path.* 30 minutes/,
  ],
  [['{ask: Well?, digits: 2}'], /:5: flow.0: needs an id/],
  [['{id: q, ask: Well?}'], /:5: flow.0.ask: needs keys or digits or listen/],
  [['{id: q, ask: Well?, digits: 2, listen: 5s}'], /flow.0.listen: cannot be in the same step as digits/],
  [['{id: end, say: Hi.}'], /flow.0.id: cannot be end/],
  [
    [ASK, '{say: Hi., when: {q: yes}}'],
    /:6: flow.1.when: the answer to step "q" is never "yes"; it can be sure/,
  ],
  [["{say: 'You said {{q}}.'}", ASK], /:5: flow.0: step "q" is never asked before this one/],
  [[ASK, 'message: Hi.'], /:6: message: cannot be used with `flow`/],
  [[ASK, 'voicemail: true'], /:6: voicemail: needs words of its own/],
  [
    [CHECK, '{id: sorry, say: Your test was positive.}'],
    /:5: flow.0.otherwise: leads to step "sorry", which is for those who pass/,
  ],
  [
    [CHECK, '{say: Good., goto: more}', '{id: sorry, say: Sorry.}', "{id: more, say: 'At {{time}}.'}"],
    /leads to step "more"/,
  ],
  [["{id: who, ask: Year?, digits: 4, expect: '{{born|0000}}'}"], /flow.0.expect: can have no default/],
  [
    ['{id: q, ask: {es: Hola.}, digits: 1}', 'language: en'],
    /:5: flow.0.ask: needs words in the default language/,
  ],
])('%#: a mistake is named with its line', (steps, mistake) => expect(read(...steps)).toThrow(mistake));

test('both ways out of a check may end in the same goodbye', () =>
  expect(
    read(CHECK, "{say: 'At {{time}}.', goto: bye}", '{id: sorry, say: Sorry.}', '{id: bye, say: Bye.}'),
  ).not.toThrow());

test('a flow reads the same a second time', () => {
  const definition = define(CLINIC);
  expect(define(JSON.parse(JSON.stringify(definition)))).toEqual(definition);
});

test('its columns are those that it speaks, expects or tests, and no answer is one', () => {
  expect(placeholdersOf(define(CLINIC)).map(({ name }) => name)).toEqual(['born', 'time', 'kind']);
  expect(placeholdersOf(define(SURVEY))).toEqual([]);
});

test('a row needs only the values of its own steps, and a check that can be passed', () => {
  const definition = define({
    flow: [...CLINIC.flow.with(2, { say: 'Fast from {{fast}}.', when: { kind: 'surgery' } })],
  });
  const columns = ['born', 'time', 'kind', 'fast'];
  expect(lackingValue(definition, valuesOf(columns, ['1999', '9', 'check-up', '']))).toBeUndefined();
  expect(lackingValue(definition, valuesOf(columns, ['1999', '9', ' Surgery', '']))).toBe('fast');
  expect(
    ['1999', '19-99', '99', 'none'].map((born) => scriptProblem(definition, columns, [born, '9', '', ''])),
  ).toEqual([undefined, undefined, ...Array(2).fill('step "who" needs {{born}} to be 4 digits')]);
});

test('a value is never read as an answer, and an answer never as markup', () => {
  const flow = [
    { id: 'q', ask: 'Well?', keys: { 1: { record: 'R&B' } } },
    { say: '<speak>{{name}} likes {{q}}.</speak>' },
  ];
  const script = scriptFor(define({ flow }), ['name'], ['{{q}}\uE000'], timing);
  expect(walk(script, { person: () => '1' }).heard[1]).toBe('<speak>{{q}} likes R&amp;B.</speak>');
});

test('the time limit covers someone who uses every try', () => {
  const script = scriptFor(define(SURVEY), [], [], timing);
  const presses = ['', '1', '3', '', '1', '', '12', '', '1'];
  const { endedAt, entered } = walk(script, { person: () => presses.shift() });
  expect(entered).toHaveLength(5);
  expect(endedAt / 1000).toBeLessThan(script.timeLimitSecs);
});

test('its paths are put in words', () =>
  expect(pathsOf(define(CLINIC).flow).paths).toEqual([
    'who: match → coming: 1 confirmed, 9 opt out → end',
    'who: match → coming: 2 cancelled → (if kind is surgery) record why for up to 20 s → say bye → end',
    'who: match → coming: 2 cancelled → say bye → end',
    'who: mismatch → say sorry → end',
  ]));
