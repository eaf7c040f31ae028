import { parse } from 'yaml';
import { speechSecs } from '../../src/conversation/script';
import { callDefinition } from '../../src/conversation/call-definition';
import { callerIdFor, placeholdersOf, scriptFor, scriptProblem } from '../../src/conversation/scripting';
import { timingAt } from '../../src/platform/timing';
import { CALLER_ID } from '../support/phones';

const read = (yaml) => callDefinition.safeParse({ from: CALLER_ID, message: 'Hello.', ...parse(yaml) });
const scriptOf = (yaml, name = 'Ada') => scriptFor(read(yaml).data, ['Name'], [name], timingAt(1));

test.each([
  ['from: +12025550100', { from: [CALLER_ID] }],
  ['from: [+12025550100, +1 (312) 555-0100]', { from: [CALLER_ID, '+13125550100'] }],
  [
    'keys: {1: {transfer: +12025550199, record: 1}}',
    { keys: { 1: { transfer: '+12025550199', record: '1' } } },
  ],
  ['from: +44 (0)20 7946 0100', { from: ['+442079460100'] }],
  ['language: PL', { language: 'pl-PL' }],
  ['language: en_gb', { language: 'en-GB' }],
  ['message: notice.MP3', { message: { audio: 'notice.MP3' } }],
  ['voicemail: https://example.com/a?b=c', { voicemail: { audio: 'https://example.com/a?b=c' } }],
  ['detection: false', { detection: 'none' }],
])('%s is understood, and reads the same a second time', (yaml, expected) => {
  const { data } = read(yaml);
  expect(data).toMatchObject(expected);
  expect(callDefinition.parse(JSON.parse(JSON.stringify(data)))).toEqual(data);
});

test.each([
  // With a plus put in front, this would be a number in New Zealand.
  ['keys: {1: {transfer: 6465550100}}', /keys.1.transfer: must be in quotes, with \+/],
  ['from: (202) 555-0100', /from.0: .*country code/],
  ['keys: {12: {record: yes}}', /keys.12: a key is one of 0 to 9/],
  ['keys: {9: opt_out}', /keys.9: must be like/],
  ['keys: {1: {}}', /needs record, say/],
  ['keys: {1: {optout: true}}', /optout/],
  ['keys: {1: {repeat: true, record: again}}', /can do nothing else/],
  ['keys: {1: {opt_out: true, transfer: +12025550199}}', /cannot both/],
  ['language: klingon', /language: must be one of .*pl-PL.*set voice and phrases/],
  ['message: ""', /message: is empty/],
  [`message: ${'a'.repeat(3001)}`, /message: is longer than 3000/],
  ['message: Hello {{name}', /message: has a broken placeholder/],
  ['voicemail: Hello {{}}', /voicemail: has a broken placeholder/],
  ['message: Wait <break time="1s"/> now', /inside <speak>/],
  ['message: <speak>Tom & Jo</speak>', /not well-formed SSML/],
  ['message: <speak><audio src="{{name}}"/></speak>', /value inside an SSML tag/],
  ['message: {file: a.mp3}', /message: must be text to speak, or \{audio/],
  ['message: {audio: "ftp://example.com/a.mp3"}', /message.audio: must be a file, or a URL/],
  ['message: {audio: "https://example.com/{{name}}.mp3"}', /cannot take values/],
  ['phrases: {callback: "We rang {{name}}"}', /only \{\{caller\}\} and \{\{key\}\}/],
])('%.60s is refused with what to change', (yaml, mend) => {
  expect(
    read(yaml)
      .error?.issues.map(({ path, message }) => `${path.join('.')}: ${message}`)
      .join('\n'),
  ).toMatch(mend);
});

test('values are never read as templates or markup, and a default fills an empty one', () => {
  expect(scriptOf('message: Hi {{ NAME }}.', '{{name}} $& <b>').message).toMatchObject({
    text: 'Hi {{name}} $& <b>.',
    ssml: false,
  });
  expect(scriptOf('message: "{{name}}"', '<speak>Hi</speak>').message.ssml).toBe(false);
  expect(scriptOf('message: <speak>{{name}}</speak>', '"\u0007</speak>').message.text).toBe(
    '<speak>&quot; &lt;/speak&gt;</speak>',
  );
  expect(scriptOf('message: Hi {{name|there}}.', '').message.text).toBe('Hi there.');
});

test('every text that takes values names its columns', () => {
  const { data } =
    read(`{message: "{{a}}", voicemail: "{{b|}}", keys: {1: {say: "{{c}}"}}, text_unreached: "{{e}}",
    phrases: {reprompt: "{{d}}", callback: "{{caller}}"}}`);
  expect(placeholdersOf(data).map(({ name }) => name)).toEqual(['a', 'b', 'c', 'd', 'e']);
});

test('voicemail: true leaves a message that would otherwise be kept back', () => {
  expect(scriptOf('message: Hi {{name}}.').voicemail).toBeNull();
  expect(scriptOf('{message: "Hi {{name}}.", voicemail: true}').voicemail.text).toBe('Hi Ada.');
});

test('the time allowed for a speech covers its digits and pauses', () => {
  expect(speechSecs({ text: '2025550100' })).toBeGreaterThanOrEqual(7);
  expect(speechSecs({ text: '<speak><break time="9s"/><break time="8000ms"/></speak>' })).toBeGreaterThan(17);
});

test.each([
  ['message: Hi {{name}}', 'a'.repeat(2997), undefined],
  ['message: Hi {{name}}', 'a'.repeat(2998), /message is longer than the 3000/],
  ['message: <speak>{{name}}</speak>', '&'.repeat(600), /longer than the 3000/],
  ['message: Hi {{name}}', '1'.repeat(800), /longer than the 10 minutes/],
  ['text_unreached: Hi {{name}}', 'a'.repeat(700), /text_unreached is longer/],
  ['voicemail: a.mp3', 'Ada', /voicemail is a local file that was never uploaded/],
])('a row is checked against what a call can hold: %s', (yaml, name, problem) => {
  const found = scriptProblem(read(yaml).data, ['name'], [name]);
  expect(found).toEqual(problem && expect.stringMatching(problem));
});

test('the caller id is of the contact’s area, else of their country, and contacts are spread over the rest', () => {
  const from = ['+442079460100', '+441134960100', '+12025550100', '+13125550100'];
  expect(callerIdFor(from, '+13125550143')).toBe('+13125550100');
  expect(callerIdFor(from, '+441134960123')).toBe('+441134960100');
  expect(callerIdFor(from, '+447700900123')).toMatch(/^\+44/);
  expect(['+14155550142', '+14155550143'].map((phone) => callerIdFor(from, phone))).toEqual(from.slice(2));
});
