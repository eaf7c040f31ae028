import { randomUUID } from 'node:crypto';
import type Telnyx from 'telnyx';
import { ApiError } from './errors';
import type { Leg } from './leg';
import type { Parts } from './parts';
import type { Query } from './readings';
import type { RecordingRecord } from './record';
import { voiceTime } from './voice-events';

const LINK_SECS = 600;
/** From the end of a recording until it can be had. */
const SAVING_SECS = 2;

/** A silent frame of MP3, 72 ms long. */
const FRAME = Buffer.concat([Buffer.from([0xff, 0xe3, 0x18, 0xc0]), Buffer.alloc(68)]);
const FRAME_SECS = 0.072;

/** Silence of the right length, with the recording's id in the tag at its end. */
export function audioOfRecording({ id, secs }: RecordingRecord): Buffer {
  const tag = Buffer.alloc(128);
  tag.write(`TAG${id}`);
  return Buffer.concat([Buffer.alloc(Math.max(1, Math.round(secs / FRAME_SECS)) * FRAME.length, FRAME), tag]);
}

/** Records one leg, until it is told to stop, its time is up, or the leg ends. */
export class Recorder {
  private running: RecordingRecord | undefined;

  constructor(private readonly leg: Leg) {
    leg.onEnd.push(() => this.stop());
  }

  start(mostSecs: number): void {
    this.stop();
    const prompt = this.leg.record.speeches.at(-1)?.content ?? '';
    const recording = (this.running = {
      id: randomUUID(),
      prompt,
      startedAt: Date.now(),
      endedAt: null,
      secs: 0,
      state: 'running',
    });
    this.leg.record.recordings.push(this.running);
    this.leg.after(mostSecs || Infinity, () => this.running === recording && this.stop());
  }

  stop(): void {
    const { leg, running } = this;
    if (!running) return;
    const { clock } = leg.world;
    const endedAt = Date.now();
    this.running = undefined;
    Object.assign(running, { endedAt, secs: (endedAt - running.startedAt) / clock.ms(1) });
    clock.after(SAVING_SECS, () => {
      running.state = 'saved';
      leg.emit('call.recording.saved', {
        recording_id: running.id,
        channels: 'single',
        recording_started_at: voiceTime(running.startedAt),
        recording_ended_at: voiceTime(endedAt),
        recording_urls: { mp3: linkTo(leg, running), wav: null },
      });
    });
  }
}

const linkTo = ({ world }: Leg, { id }: RecordingRecord): string =>
  `${world.url}/storage/${id}.mp3?expires=${Math.round(Date.now() + world.clock.ms(LINK_SECS))}`;

/** The account's recordings, and the storage that their links lead to. */
export function addRecordings({ app, endpoint, exchange }: Parts): void {
  const saved = (): { leg: Leg; recording: RecordingRecord }[] =>
    [...exchange.legs.values()].flatMap((leg) =>
      leg.record.recordings.filter(({ state }) => state === 'saved').map((recording) => ({ leg, recording })),
    );
  const show = ({ leg, recording }: ReturnType<typeof saved>[number]): Telnyx.RecordingResponseData => ({
    record_type: 'recording',
    id: recording.id,
    ...leg.ids,
    status: 'completed',
    recording_started_at: voiceTime(recording.startedAt),
    duration_millis: Math.round(recording.secs * 1000),
    download_urls: { mp3: linkTo(leg, recording) },
  });

  app.get(
    '/v2/recordings',
    endpoint('recordings', ({ query }) => {
      const legId = (query as Query)['filter[call_leg_id]'];
      const data = saved()
        .filter(({ leg }) => !legId || leg.ids.call_leg_id === legId)
        .map(show);
      return { data, meta: { page_number: 1, total_pages: 1 } };
    }),
  );
  app.delete(
    '/v2/recordings/:id',
    endpoint('delete_recording', ({ params }) => {
      const found = saved().find(({ recording }) => recording.id === params.id);
      if (!found) throw new ApiError(404, '10005', 'Resource not found');
      found.recording.state = 'deleted';
      return { data: show(found) };
    }),
  );
  app.get('/storage/:id.mp3', ({ params, query, headers }, response) => {
    const found = saved().find(({ recording }) => recording.id === params.id);
    // A signed link is refused if it comes with a second kind of authorization.
    if (headers.authorization) response.sendStatus(400);
    else if (!(Date.now() < Number(query.expires))) response.sendStatus(403);
    else if (!found) response.sendStatus(404);
    else response.type('audio/mpeg').send(audioOfRecording(found.recording));
  });
}
