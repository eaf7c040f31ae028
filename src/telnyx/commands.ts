import type Sdk from 'telnyx';
import { encodeMark, type Mark } from './client-state';
import { type LegIds, readLegIds } from './events';
import { type Failure, readFailure } from './failures';

export type Speech =
  | { text: string; voice: string; language?: string | undefined; ssml: boolean }
  | { audioUrl: string; secs: number }
  | { mediaName: string; secs: number };

export interface Dial {
  from: string;
  to: string;
  ringSecs: number;
  timeLimitSecs: number;
  detection: 'none' | 'standard' | 'premium' | 'screening';
}

export type Action =
  | { do: 'say'; speech: Speech }
  | { do: 'ask'; speech: Speech; digits: string; waitSecs: number; length?: { min: number; max: number } }
  | { do: 'record'; secs: number }
  | { do: 'listen'; secs: number }
  | { do: 'transfer'; to: string; from: string; ringSecs: number; timeLimitSecs: number }
  | { do: 'stop'; gathering?: boolean; recording?: boolean }
  | { do: 'answer' }
  | { do: 'reject' }
  | { do: 'hangup' };

export type Reply = ({ result: 'accepted' } & LegIds) | Failure;

export interface Route {
  connectionId: string;
  webhookUrl: string | undefined;
}

/** Standard verdicts take up to 6 s. The greeting has a limit of its own, which is 5 s unless it is set. */
const STANDARD = { total_analysis_time_millis: 6500, greeting_total_analysis_time_millis: 30_000 };
/** Premium has one limit for the verdict and the greeting together. */
const PREMIUM = { total_analysis_time_millis: 40_000 };

type Detection = Pick<
  Sdk.CallDialParams,
  'answering_machine_detection' | 'answering_machine_detection_config'
>;

const DETECTIONS: Record<Dial['detection'], Detection> = {
  none: { answering_machine_detection: 'disabled' },
  // `detect_beep` may send no verdict, and `greeting_end` does not tell a beep from a pause.
  standard: { answering_machine_detection: 'detect_words', answering_machine_detection_config: STANDARD },
  premium: { answering_machine_detection: 'premium', answering_machine_detection_config: PREMIUM },
  screening: {
    // Telnyx documents this mode, and its SDK does not list it.
    answering_machine_detection: 'premium_ios_call_screening_detection' as 'premium',
    answering_machine_detection_config: PREMIUM,
  },
};

/** Telnyx ignores a command whose id it has seen, so a send that must not be taken for a repeat has a `serial`. */
export type CommandMark = Mark & { serial?: number };

const commandId = ({ callId, step, serial }: CommandMark): string =>
  serial ? `${callId}-${step}-${serial}` : `${callId}-${step}`;

export async function dial(
  sdk: Sdk,
  route: Route,
  call: Dial,
  mark: Mark,
  signal: AbortSignal,
): Promise<Reply> {
  const body: Sdk.CallDialParams = {
    connection_id: route.connectionId,
    webhook_url: route.webhookUrl,
    from: call.from,
    to: call.to,
    client_state: encodeMark(mark),
    command_id: commandId(mark),
    timeout_secs: call.ringSecs,
    // Otherwise Telnyx tries other routes, and ringing has no bound.
    retry_on_timeout: false,
    time_limit_secs: call.timeLimitSecs,
    ...DETECTIONS[call.detection],
  };
  return sdk.calls
    .dial(body, { signal })
    .then((reply): Reply => ({ result: 'accepted', ...readLegIds(reply?.data ?? {}) }), readFailure);
}

export async function act(
  sdk: Sdk,
  route: Route,
  controlId: string,
  action: Action,
  mark: CommandMark,
  signal: AbortSignal,
): Promise<Reply> {
  return request(sdk.calls.actions, route, controlId, action, mark, { signal }).then(
    (): Reply => ({ result: 'accepted' }),
    readFailure,
  );
}

async function request(
  actions: Sdk['calls']['actions'],
  route: Route,
  id: string,
  action: Action,
  mark: CommandMark,
  options: Sdk.RequestOptions,
): Promise<unknown> {
  const command = { command_id: commandId(mark), client_state: encodeMark(mark) };
  switch (action.do) {
    case 'say':
      return 'text' in action.speech
        ? actions.speak(id, { ...command, ...spoken(action.speech) }, options)
        : actions.startPlayback(id, { ...command, ...played(action.speech) }, options);
    case 'ask': {
      const gather = {
        ...command,
        valid_digits: action.digits,
        minimum_digits: action.length?.min,
        maximum_digits: action.length?.max ?? 1,
        inter_digit_timeout_millis: action.length && action.waitSecs * 1000,
        maximum_tries: 1,
        timeout_millis: action.waitSecs * 1000,
      };
      return 'text' in action.speech
        ? actions.gatherUsingSpeak(id, { ...gather, ...spoken(action.speech) }, options)
        : actions.gatherUsingAudio(id, { ...gather, ...played(action.speech) }, options);
    }
    case 'record': {
      const audio = { format: 'mp3', channels: 'single', recording_track: 'inbound' } as const;
      return actions.startRecording(
        id,
        { ...command, ...audio, play_beep: true, max_length: action.secs },
        options,
      );
    }
    case 'listen': {
      const wait = { initial_timeout_millis: action.secs * 1000, timeout_millis: action.secs * 1000 };
      return actions.gather(id, { ...command, ...wait, maximum_digits: 1 }, options);
    }
    case 'transfer': {
      const leg = {
        to: action.to,
        from: action.from,
        timeout_secs: action.ringSecs,
        time_limit_secs: action.timeLimitSecs,
      };
      const target = {
        target_leg_client_state: encodeMark({ ...mark, leg: 'transfer' }),
        webhook_url: route.webhookUrl,
      };
      return actions.transfer(id, { ...command, ...leg, ...target }, options);
    }
    case 'stop':
      // No client_state, so that what this stops still ends under its own step.
      if (action.recording) return actions.stopRecording(id, { command_id: command.command_id }, options);
      if (action.gathering)
        await actions.stopGather(id, { command_id: `${command.command_id}-gather` }, options);
      return actions.stopPlayback(id, { command_id: command.command_id }, options);
    case 'answer':
      return actions.answer(id, command, options);
    case 'reject':
      return actions.reject(id, { ...command, cause: 'USER_BUSY' }, options);
    case 'hangup':
      // No client_state, so that a speech which this cuts short still ends under its own step.
      return actions.hangup(id, { command_id: command.command_id }, options);
  }
}

type SpeakFields = Pick<Sdk.Calls.ActionSpeakParams, 'payload' | 'payload_type' | 'voice' | 'language'>;

function spoken({ text, voice, language, ssml }: Extract<Speech, { text: string }>): SpeakFields {
  return {
    payload: text,
    payload_type: ssml ? 'ssml' : 'text',
    voice,
    language: language as SpeakFields['language'],
  };
}

function played(speech: Exclude<Speech, { text: string }>): { audio_url?: string; media_name?: string } {
  return 'audioUrl' in speech ? { audio_url: speech.audioUrl } : { media_name: speech.mediaName };
}
