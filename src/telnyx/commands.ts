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
  detection: 'none' | 'standard' | 'premium';
  awaitBeep: boolean;
}

export type Action =
  | { do: 'say'; speech: Speech }
  | { do: 'ask'; speech: Speech; digits: string; waitSecs: number }
  | { do: 'transfer'; to: string; from: string; ringSecs: number; timeLimitSecs: number }
  | { do: 'answer' }
  | { do: 'reject' }
  | { do: 'hangup' };

export type Reply = ({ result: 'accepted' } & LegIds) | Failure;

export interface Route {
  connectionId: string;
  webhookUrl: string | undefined;
}

const ANALYSIS_MS = 3500;

const commandId = ({ callId, step }: Mark): string => `${callId}-${step}`;

export async function dial(
  sdk: Sdk,
  route: Route,
  call: Dial,
  mark: Mark,
  signal: AbortSignal,
): Promise<Reply> {
  const standard = call.awaitBeep ? 'detect_beep' : 'detect';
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
    answering_machine_detection: ({ none: 'disabled', standard, premium: 'premium' } as const)[
      call.detection
    ],
    answering_machine_detection_config: { total_analysis_time_millis: ANALYSIS_MS },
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
  mark: Mark,
  signal: AbortSignal,
): Promise<Reply> {
  return request(sdk.calls.actions, route, controlId, action, mark, { signal }).then(
    (): Reply => ({ result: 'accepted' }),
    readFailure,
  );
}

function request(
  actions: Sdk['calls']['actions'],
  route: Route,
  id: string,
  action: Action,
  mark: Mark,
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
        maximum_digits: 1,
        maximum_tries: 1,
        timeout_millis: action.waitSecs * 1000,
      };
      return 'text' in action.speech
        ? actions.gatherUsingSpeak(id, { ...gather, ...spoken(action.speech) }, options)
        : actions.gatherUsingAudio(id, { ...gather, ...played(action.speech) }, options);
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
