import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { parse } from 'yaml';
import { readCampaignFile } from '../../src/cli/campaign-file';
import { campaignJsonSchema } from '../../src/cli/campaign-schema';
import { init } from '../../src/cli/init';
import { packagePath } from '../../src/platform/paths';
import { folderWith } from '../support/cli';

const schema = JSON.parse(campaignJsonSchema());
const validate = new Ajv({ strict: false, validateFormats: false }).compile(schema);
const errorsIn = (yaml) => (validate(parse(yaml)) ? [] : validate.errors);

const BASE = { name: 'Test', from: '["+12025550100"]', contacts: 'c.csv', message: 'Hello.' };
const fileWith = (fields) =>
  Object.entries({ ...BASE, ...fields })
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}\n`))
    .join('');
function ringtrueTakes(yaml) {
  try {
    return Boolean(readCampaignFile(join(folderWith({ 'c.yaml': yaml, 'c.csv': '' }), 'c.yaml')));
  } catch {
    return false;
  }
}

beforeAll(() => void jest.spyOn(process.stderr, 'write').mockReturnValue(true));
afterAll(() => jest.restoreAllMocks());

test.each([
  [true, {}],
  [true, { from: '+12025550100' }],
  [true, { from: '"+1 202 555 0100"' }],
  [true, { from: '[+12025550100, "+1 (410) 555-0100"]' }],
  [true, { message: 'notice.mp3' }],
  [true, { message: '{audio: "https://example.com/a.mp3", secs: 40}' }],
  [true, { language: '"{{language|en}}"', message: '{en: Hello., es: Hola.}' }],
  [true, { language: 'Spanish' }],
  [true, { detection: 'false', voicemail: 'false' }],
  [true, { keys: '{1: {record: 5}, "*": {repeat: true}, 2: {transfer: +12025550199}}' }],
  [true, { calling_hours: '{from: 9:00, to: 17:00, skip: [2027-12-24]}' }],
  [true, { retry: '{after: {busy: 5m}}' }],
  [true, { text: 'Hi.', replies: '{ok: [yes, 1]}', sequence: '[text, {wait: 2h}, call]' }],
  [false, { name: undefined }],
  [false, { from: undefined }],
  [false, { contacts: undefined }],
  [false, { mesage: 'Hello.' }],
  [false, { detection: 'premum' }],
  [false, { ring_secs: 500 }],
  [false, { keys: '{12: {record: a}}' }],
  [false, { keys: '{1: {recrod: a}}' }],
  [false, { retry: '{after: {busy: soon}}' }],
  [false, { calling_hours: '{days: [monday]}' }],
])('an editor and Ringtrue both say %s of %j', (right, fields) => {
  const yaml = fileWith(fields);
  expect([errorsIn(yaml).length === 0, ringtrueTakes(yaml)]).toEqual([right, right]);
});

test('every field is explained', () =>
  expect(Object.keys(schema.properties).filter((name) => !schema.properties[name].description)).toEqual([]));

const examples = readdirSync(packagePath('examples')).filter(
  (name) => !['tenant', 'reseller'].includes(name),
);

test.each([undefined, ...examples])(
  'init from %s points an editor at a schema that its campaign fits, and gives a next step that works',
  (example) => {
    const folder = folderWith();
    init(folder, example);
    const read = (name) => readFileSync(join(folder, name), 'utf8');
    const campaigns = readdirSync(folder).filter((name) => read(name).startsWith('# yaml-language-server'));
    expect(campaigns).not.toEqual([]);
    for (const name of campaigns) {
      expect(JSON.parse(read(/\$schema=(\S+)/.exec(read(name))[1]))).toEqual(schema);
      expect(errorsIn(read(name))).toEqual([]);
    }
    const said = jest.mocked(process.stderr.write).mock.lastCall[0];
    const [, guide, file] = /follow the guide in (.+)|ringtrue run (\S+)/.exec(String(said));
    if (guide) expect(readFileSync(guide, 'utf8')).toContain(example);
    else expect(readCampaignFile(join(folder, file)).contacts).toBe(join(folder, 'contacts.csv'));
    for (const name of example ? readdirSync(packagePath('examples', example)) : [])
      expect(statSync(join(folder, name)).mode & 0o100).toBe(
        statSync(packagePath('examples', example, name)).mode & 0o100,
      );
  },
);

test.each(['nonesuch', 'tenant', '../docs'])(
  'init refuses the example %s, and names the real ones',
  (example) => {
    const folder = folderWith();
    expect(() => init(folder, example)).toThrow(/Choose one of these: .*outage-notice/);
    expect(readdirSync(folder)).toEqual([]);
  },
);
