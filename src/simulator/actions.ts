import { parseXml } from '@rgrove/parse-xml';
import type Telnyx from 'telnyx';
import { ApiError, demand, demandBase64, demandE164, demandRange } from './errors';
import type { Exchange } from './exchange';
import { gatherFrom } from './keypad';
import type { Leg } from './leg';
import { storedAudio } from './media';
import type { Sound, Utterance } from './speaker';

type Body = Partial<
  Telnyx.Calls.ActionGatherUsingSpeakParams &
    Telnyx.Calls.ActionGatherUsingAudioParams &
    Telnyx.Calls.ActionGatherParams &
    Telnyx.Calls.ActionRejectParams &
    Telnyx.Calls.ActionStartRecordingParams &
    Telnyx.Calls.ActionTransferParams
>;

const CHARS_PER_SEC = 15;
const AUDIO_SECS = 8;
const AUDIO_FAILURES = [
  ['missing', 'file_not_found'],
  ['corrupt', 'failed'],
  ['garbled', 'unknown'],
] as const;
// Only the form is checked: a rehearsal must not refuse a provider that Telnyx has added.
const VOICE = /^(male|female|AWS|Azure|ElevenLabs|Telnyx|\w+\..+)$/i;

/** Carries out a command on a leg, or refuses it as Telnyx would. */
export function carryOut(
  exchange: Exchange,
  controlId: string,
  name: string,
  body: Body,
): Telnyx.Calls.ActionHangupResponse {
  const leg = exchange.legs.get(controlId);
  if (!leg) throw new ApiError(422, '90015', 'Invalid Call Control ID');
  demandBase64(body.client_state);
  if (!exchange.isRepeat(leg, body.command_id)) {
    if (leg.ended) throw new ApiError(422, '90018', 'Call has already ended');
    const action = prepare(exchange, leg, name, body);
    exchange.noteCommand(leg, body.command_id);
    leg.clientState = body.client_state ?? leg.clientState;
    action();
  }
  return { data: { result: 'ok' } };
}

/** Checks a command, and returns what it does. */
function prepare(exchange: Exchange, leg: Leg, name: string, body: Body): () => void {
  if (name === 'hangup') return () => leg.hangUp();
  if (name === 'answer' || name === 'reject') {
    if (!leg.inbound || leg.record.answeredAt !== null)
      throw new ApiError(422, '90102', 'Only a ringing inbound call can be answered or rejected');
    if (name === 'answer') return () => leg.answer();
    demand(body, 'cause');
    return () => (body.cause === 'USER_BUSY' ? leg.end('user_busy', '486', 'callee') : leg.hangUp());
  }
  if (leg.record.answeredAt === null) throw new ApiError(422, '90034', 'Call not answered yet');
  if (name === 'transfer') {
    demandE164(body, 'to');
    return () => transfer(exchange, leg, body);
  }
  if (name === 'record_start') {
    demand(body, 'format', 'channels');
    demandRange('max_length', body.max_length ?? 0, 0, 14_400);
    return () => leg.recorder.start(body.max_length ?? 0);
  }
  if (name === 'record_stop') return () => leg.recorder.stop();
  if (name === 'gather_stop') return () => leg.speaker.stopGather();
  if (name === 'playback_stop') return () => leg.speaker.stopSound();
  const utterance = utteranceOf(exchange, name, body);
  return () => leg.speaker.say(utterance);
}

function utteranceOf(exchange: Exchange, name: string, body: Body): Utterance {
  const { invalid_payload, invalid_audio_url, invalid_media_name } = body;
  switch (name) {
    case 'speak':
      return { prompt: speechOf(body) };
    case 'playback_start':
      return { prompt: audioOf(exchange, body) };
    case 'gather':
      return {
        gather: gatherFrom({
          ...body,
          timeout_millis: body.initial_timeout_millis ?? 5000,
          maximum_tries: 1,
        }),
      };
    case 'gather_using_speak':
      return {
        prompt: speechOf(body),
        gather: gatherFrom({ ...body, gather_id: undefined }),
        correction: invalid_payload ? speechOf({ ...body, payload: invalid_payload }) : undefined,
      };
    case 'gather_using_audio':
      return {
        prompt: audioOf(exchange, body),
        gather: gatherFrom({ ...body, gather_id: undefined }),
        correction:
          (invalid_audio_url ?? invalid_media_name)
            ? audioOf(exchange, { audio_url: invalid_audio_url, media_name: invalid_media_name })
            : undefined,
      };
    default:
      throw new ApiError(404, '10005', 'Resource not found');
  }
}

/** A voice with "broken" in its name is accepted and then fails, as a provider's may. */
function speechOf(body: Body): Sound {
  demand(body, 'payload', 'voice');
  const [content, voice] = [String(body.payload), String(body.voice)];
  demandRange('payload', content.length, 1, 3000, '10005');
  if (!VOICE.test(voice)) throw new ApiError(422, '10015', 'Invalid value for voice', '/voice');
  const words = body.payload_type === 'ssml' ? wordsOf(content) : content;
  const failure = /broken/i.test(voice) ? 'failed' : undefined;
  return { kind: 'speak', content, voice, secs: words.length / CHARS_PER_SEC, failure };
}

function audioOf(exchange: Exchange, body: Body): Sound {
  if (body.media_name) {
    const secs = storedAudio(exchange, body.media_name)?.secs;
    const failure = secs === undefined ? 'file_not_found' : undefined;
    return { kind: 'playback', content: body.media_name, secs: secs ?? 0, failure };
  }
  demand(body, 'audio_url');
  const content = String(body.audio_url);
  // Nothing is fetched. A word in the address stands for each way in which fetching fails.
  if (content.includes('unreachable')) throw new ApiError(400, '90040', 'Audio download failed');
  const failure = AUDIO_FAILURES.find(([word]) => content.includes(word))?.[1];
  return { kind: 'playback', content, secs: AUDIO_SECS, failure };
}

function wordsOf(ssml: string): string {
  try {
    return parseXml(ssml).text;
  } catch {
    throw new ApiError(422, '10015', 'Invalid value for payload', '/payload');
  }
}

function transfer(exchange: Exchange, leg: Leg, body: Body): void {
  const { timeout_secs, time_limit_secs, webhook_url } = body;
  const plan = {
    to: String(body.to),
    from: body.from ?? leg.record.to,
    client_state: body.target_leg_client_state,
  };
  const target = exchange.place(
    { ...plan, timeout_secs, time_limit_secs, webhook_url, retry_on_timeout: false },
    leg,
  );
  target.onAnswer.push(() => {
    if (leg.ended) return;
    for (const [side, other] of [
      [leg, target],
      [target, leg],
    ] as const) {
      side.emit('call.bridged', side.parties);
      side.onEnd.push(() => other.hangUp());
    }
  });
}
