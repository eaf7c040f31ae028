import { Readable } from 'node:stream';
import { tidyAudio } from '../../src/campaigns/stored-audio';
import { callDefinition } from '../../src/conversation/call-definition';
import { uploadLocalAudio } from '../../src/cli/audio';
import { wav } from '../support/audio';
import { folderWith } from '../support/cli';
import { CALLER_ID } from '../support/phones';
import { until } from '../support/wait';
import { MACHINE, startStage } from './stage';

let stage;
beforeAll(async () => (stage = await startStage({ timeScale: 20 })));
afterAll(() => stage.stop());

/** Empty MPEG-1 Layer III frames at 128 kbit/s and 48 kHz, of 24 ms each. */
const mp3 = (secs) =>
  Buffer.concat(Array(Math.floor(secs / 0.024)).fill(Buffer.concat([Buffer.from('fffb9400', 'hex')], 384)));

const withAudio = (fields, files, tenant?) =>
  uploadLocalAudio(
    stage.api,
    callDefinition.parse({ from: CALLER_ID, ...fields }),
    folderWith(files),
    tenant,
  );
const stateOf = (id) => stage.api.get(`/campaigns/${id}`);
const openAlerts = (id) =>
  stage.sql(
    `SELECT message FROM alerts WHERE kind = 'playback_failed' AND subject = $1 AND cleared_at IS NULL`,
    [id],
  );
const rung = (numbers) => stage.simulator.record.legs.filter(({ to }) => numbers.includes(to));

test('a local file is sent to Telnyx once, gives the same definition each time, and is played', async () => {
  const fields = { message: 'menu.wav', voicemail: { audio: 'left.mp3' }, keys: { 1: { say: 'left.mp3' } } };
  const files = { 'menu.wav': wav(3), 'left.mp3': mp3(2) };
  const definition = await withAudio(fields, files);
  expect(await withAudio(fields, files)).toEqual(definition);
  expect(stage.simulator.record.requests.upload_media).toBe(2);

  const { message, voicemail } = definition;
  expect([message.secs, voicemail.secs]).toEqual([3, 2]);
  expect(await stage.ringAll({ person: { presses: ['1'] }, machine: MACHINE }, definition)).toMatchObject({
    person: { outcome: 'delivered', key: '1', said: [message.media, voicemail.media] },
    machine: { outcome: 'voicemail', said: [voicemail.media] },
  });
});

test('a campaign file finds its audio beside itself', async () => {
  const number = stage.numberFor();
  const folder = folderWith({
    'campaign.yaml': `{name: Audio, from: ${CALLER_ID}, contacts: list.csv, calling_hours: any, message: notice.wav}`,
    'list.csv': `phone\n${number}\n`,
    'notice.wav': wav(5),
  });
  expect(await stage.cli(['campaign', 'start', `${folder}/campaign.yaml`])).toMatchObject({ code: 0 });
  expect(await stage.ended(number)).toMatchObject({ outcome: 'delivered', script: { message: { secs: 5 } } });
});

test('a file outlives Telnyx’s two days, and is removed once no campaign or callback can need it', async () => {
  const { files } = stage.simulator.media;
  const definition = await withAudio({ message: 'a.wav' }, { 'a.wav': wav(1) });
  const unused = await withAudio({ message: 'b.wav' }, { 'b.wav': wav(2) });
  const kept = () => [definition, unused].map(({ message }) => files.has(message.media));
  const year = 365 * 86_400 * stage.context.settings.timing.carrierSecondMs;
  expect(files.get(definition.message.media).expiresAt).toBeGreaterThan(Date.now() + year);
  async function tidy() {
    await stage.sql(`UPDATE media SET needed_at = now() - interval '2 days'`);
    await until(async () => {
      await tidyAudio(stage.context);
      return (await stage.sql(`SELECT FROM media WHERE needed_at < now() - interval '1 day'`)).length === 0;
    });
  }

  const id = await stage.start([stage.numberFor()], { ...definition, start_at: '2099-01-01T00:00:00Z' });
  await tidy();
  expect(kept()).toEqual([true, false]);
  await stage.api.send('POST', `/campaigns/${id}/cancel`);
  await stage.finished(id);
  await tidy();
  expect(kept()).toEqual([true, false]);
  await stage.sql(`UPDATE campaigns SET finished_at = now() - interval '31 days' WHERE id = $1`, [id]);
  await tidy();
  expect(kept()).toEqual([false, false]);
});

test('a file that a campaign needs is renewed before it expires, and an alert says if it is gone', async () => {
  const { files } = stage.simulator.media;
  const definition = await withAudio({ message: 'a.wav' }, { 'a.wav': wav(6) });
  const name = definition.message.media;
  await stage.start([stage.numberFor()], { ...definition, start_at: '2099-01-01T00:00:00Z' });
  const nextDay = () =>
    stage.sql(`UPDATE media SET needed_at = now() - interval '2 days' WHERE name = $1`, [name]);
  const alerts = () => stage.sql(`SELECT FROM alerts WHERE kind = 'audio_missing' AND cleared_at IS NULL`);

  const soon = (files.get(name).expiresAt = Date.now() + 86_400_000);
  await nextDay();
  await tidyAudio(stage.context);
  await until(() => files.get(name).expiresAt > soon, 'the renewal', 5000);

  files.delete(name);
  await nextDay();
  await tidyAudio(stage.context);
  await until(async () => (await alerts()).length === 1, 'the alert', 5000);
});

test.each([
  ['is missing', {}, /message: there is no audio file .*a\.wav/],
  ['is not audio', { 'a.wav': 'phone\n' }, /message: a\.wav: This is not a WAV or MP3 file/],
  ['is empty', { 'a.wav': '' }, /not a WAV or MP3/],
  ['has no samples', { 'a.wav': wav(0) }, /holds no sound/],
  ['is too long', { 'a.wav': wav(541) }, /lasts 541 seconds/],
  ['is too large', { 'a.wav': wav(2600) }, /limit of 20 MB/],
])('a file that %s is refused with the cause', (_what, files, cause) =>
  expect(withAudio({ message: 'a.wav' }, files)).rejects.toThrow(cause),
);

test('two tenants with the same file do not share it', async () => {
  await stage.tenant('other', '1.00');
  const upload = (tenant) => stage.api.send('POST', '/media', Readable.from([wav(1)]), { tenant });
  expect((await upload('other')).media).not.toBe((await upload('default')).media);
});

test.concurrent('audio at a URL is left to Telnyx to fetch', async () => {
  const message = 'https://audio.invalid/notice.mp3';
  expect(await stage.ring({}, { message })).toMatchObject({ outcome: 'delivered', said: [message] });
});

test.concurrent.each([
  ['is not found', { message: 'https://audio.invalid/missing.mp3' }, /could not play the message/],
  [
    'is not found in a gather',
    { message: 'https://audio.invalid/missing.mp3', keys: { 9: { opt_out: true } } },
    /could not play/,
  ],
  ['cannot be fetched', { message: 'https://audio.invalid/unreachable.mp3' }, /90040/],
  ['has an unknown voice', { voice: 'Nobody' }, /Invalid value for voice/],
])('a message that %s pauses the campaign after the calls that were up', async (_what, fields, cause) => {
  const numbers = Array.from({ length: 10 }, () => stage.numberFor());
  const id = await stage.start(numbers, { ...fields, max_channels: 2 });
  const report = await until(async () => {
    const now = await stateOf(id);
    return now.state === 'paused' && now.totals.live === 0 && now;
  }, 'the pause');
  expect(report.waiting.for).toBe('playback');
  expect(report.totals.remaining).toBeGreaterThanOrEqual(8);
  expect(rung(numbers).length).toBeLessThanOrEqual(2);
  expect(await openAlerts(id)).toEqual([{ message: expect.stringMatching(cause) }]);
});

test('after a file that Telnyx lost is uploaded again, the campaign resumes and reaches everyone', async () => {
  const upload = () => withAudio({ message: 'a.wav' }, { 'a.wav': wav(4) });
  const definition = await upload();
  stage.simulator.media.files.delete(definition.message.media);
  const numbers = [stage.numberFor(), stage.numberFor()];
  const id = await stage.start(numbers, {
    ...definition,
    max_channels: 1,
    retry: { after: { failed: '0s' } },
  });
  await until(async () => (await stateOf(id)).state === 'paused', 'the pause');

  await upload();
  await stage.api.send('POST', `/campaigns/${id}/resume`);
  expect((await stage.finished(id)).totals).toMatchObject({ dials: 3, outcomes: { delivered: 2 } });
  await until(async () => (await openAlerts(id)).length === 0, 'the alert to clear');
});
