import { join } from 'node:path';
import { readCampaignFile } from '../../src/cli/campaign-file';
import { folderWith } from '../support/cli';

const BASE = 'name: Notice\nfrom: +12025550100\ncontacts: list.csv\n';
const read = (yaml) =>
  readCampaignFile(join(folderWith({ 'c.yaml': yaml, 'list.csv': '' }), 'c.yaml')).definition;

test('a file is read as people write it', () => {
  const yaml = `\uFEFFname: 2027.10
from: +4532123456
contacts: list.csv
country: dk
message: Hello {{name}}
voicemail: no
urgent: yes   # a comment
calling_hours: {from: 9:00, to: 17:00, skip: [2027-12-24]}
timezone: europe/copenhagen
start_at: +8h
end_at: 17:00
`;
  expect(read(yaml.replaceAll('\n', '\r\n'))).toMatchObject({
    name: '2027.10',
    from: ['+4532123456'],
    country: 'DK',
    voicemail: false,
    urgent: true,
    calling_hours: { from: '09:00', to: '17:00', skip: ['2027-12-24'] },
    timezone: 'Europe/Copenhagen',
    start_at: '+8h',
    end_at: '17:00',
  });
});

test.each([
  ['message: Hi\nmax_chanels: 5', ':5: max_chanels: is not a known field'],
  ['message: Hi\nretry:\n  max_attempts: 2\n  afer:\n    busy: 1m', ':7: retry.afer: is not a known field'],
  ['message: Hi\ncalling_hours:\n  from: 10:00\n  to: 5pm', ':7: calling_hours.to: must be a time of day'],
  [
    'message: Hi\ncalling_hours:\n  days:\n    - mon\n    - tuesday',
    ':8: calling_hours.days.1: must be one of mon, tue',
  ],
  ['message: Hi\ncalling_hours: always', ':5: calling_hours: must be `any`, or like'],
  ['message: Hi\ncalling_hours: {from: 18:00}', ':5: calling_hours: `from` must be earlier'],
  ['message: Hi\nretry: {after: {busy: 10}}', ':5: retry.after.busy: must be a time span'],
  ['message: Hi\nend_at: 17:00', ':5: end_at: needs a `timezone`'],
  ['message: Hi\nend_at: 2027-02-30 10:00', ':5: end_at: must be a time like'],
  ['message: Hi\ntimezone: EST', ':5: timezone: must be a time zone like'],
  ['message: Hi\nmax_channels: 0', ':5: max_channels: must be 1 or more'],
  ['message: Hi\nmessage: Again', ':5: Map keys must be unique'],
  ['message: {{name}}, hello', ':4: Unexpected scalar at node end. Put quotes around'],
  ['message: Come to room #4 today', ':4: message: what follows # would not be spoken'],
  ['message: *Urgent*', ':4: put quotes around a text that begins with *'],
  ['', 'message: is required'],
])('%j is named with its line', (rest, message) => expect(() => read(BASE + rest)).toThrow(message));

test('a missing contact file and a file that is not UTF-8 are named', () => {
  expect(() => read(`${BASE.replace('list', 'lost')}message: Hi`)).toThrow(':3: contacts: there is no file');
  expect(() => read(Buffer.from(`${BASE}message: Zo\xEB`, 'latin1'))).toThrow('is not UTF-8 text');
});
