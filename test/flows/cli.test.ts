import { join } from 'node:path';
import { readPeopleFile } from '../../src/cli/people-file';
import { packagePath } from '../../src/platform/paths';
import { cli, folderWith, startCli } from '../support/cli';

function tryCall(example, keys, ...options) {
  const { child, exited } = startCli([
    'campaign',
    'try',
    packagePath('examples', example, 'campaign.yaml'),
    ...options,
  ]);
  child.stdin.end(keys);
  return exited;
}

test('`campaign try` prints each prompt and reads the keys', async () => {
  const { code, stdout } = await tryCall('transit-survey', '1\n99\nx\n11\n3\n\n');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /> 99\nPlease enter a number from 1 to 50[^]*those 11 trips[^]*\(beep[^]*Thank you for riding/,
  );
  expect(stdout).toMatch(/Outcome: delivered\n[^]*trips +11\nservice +poor\ncomment +\(a recording\)/);
});

test('it plays any row, and ends as a hangup would when its input does', async () => {
  const { stdout } = await tryCall('clinic-identity-check', '1958\n1959\n', '--line', '3');
  expect(stdout).toMatch(/para Rosa[^]*a las 9:00[^]*Outcome: partial. The call got as far as step "coming"/);
});

test('it plays a message with keys too', async () =>
  expect((await tryCall('press-1-transfer', '1\n')).stdout).toMatch(
    /\(transfers to \+1202[^]*Outcome: delivered[^]*wants to book/,
  ));

test('a comment that would cut a prompt short is refused, in any language', async () => {
  const yaml =
    "name: T\nfrom: '+12025550100'\ncontacts: c.csv\nlanguage: en\nflow:\n  - id: q\n    digits: 2\n    ask:\n      en: Then press # to finish\n";
  const { stderr } = await cli(
    ['campaign', 'try', 'c.yaml'],
    {},
    folderWith({ 'c.yaml': yaml, 'c.csv': 'phone\n' }),
  );
  expect(stderr).toMatch(/c.yaml:9: en: what follows # would not be spoken/);
});

test('a file of people keeps their digits as typed, and says what is wrong with it', () => {
  const read = (yaml) => readPeopleFile(join(folderWith({ 'p.yaml': yaml }), 'p.yaml'));
  const people = read('+12025550101: {attempts: [busy, [007, silent]]}');
  expect([1, 2, 3].map((attempt) => people('+12025550101', attempt).answers)).toEqual([
    undefined,
    ['007', ''],
    ['007', ''],
  ]);
  expect(() => read('555: busy')).toThrow(/"555" must be a phone number/);
  expect(() => read('+12025550101: asleep')).toThrow(/\+12025550101 must be what they enter/);
});
