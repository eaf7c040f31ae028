import { type Micros, parseUsd } from '../platform/money';

export type Answerer = 'person' | 'machine' | 'fax' | 'unsure';
export type SpeechEnd = 'completed' | 'cut' | 'failed';
export type HangupCause =
  'normal' | 'busy' | 'rejected' | 'invalid_number' | 'no_answer' | 'time_limit' | 'failed';

/** What a voice webhook says, in our terms. */
export type CallHappening =
  | { kind: 'initiated' }
  | { kind: 'incoming'; from: string; to: string; connectionId: string }
  | { kind: 'answered' }
  | { kind: 'verdict'; answerer: Answerer }
  | { kind: 'greeting_ended' }
  | { kind: 'speech_started' }
  | { kind: 'speech_ended'; end: SpeechEnd }
  | { kind: 'key'; digit: string }
  | { kind: 'gather_ended'; digit: string; timedOut: boolean }
  | { kind: 'bridged' }
  | { kind: 'hangup'; cause: HangupCause; byCallee: boolean; detail: string }
  | { kind: 'cost'; amount: Micros | null }
  | { kind: 'other' };

export type Payload = Record<string, unknown>;

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

const ANSWERERS = new Map<string, Answerer>([
  ['human', 'person'],
  ['human_residence', 'person'],
  ['human_business', 'person'],
  ['machine', 'machine'],
  ['fax_detected', 'fax'],
]);

const CAUSES = new Map<string, HangupCause>([
  ['normal_clearing', 'normal'],
  ['user_busy', 'busy'],
  ['call_rejected', 'rejected'],
  ['not_found', 'invalid_number'],
  ['timeout', 'no_answer'],
  ['no_answer', 'no_answer'],
  ['originator_cancel', 'no_answer'],
  ['time_limit', 'time_limit'],
]);

function readHangup(payload: Payload): CallHappening {
  const [named, sip] = [textOf(payload.hangup_cause), textOf(payload.sip_hangup_cause)];
  // SIP 403 is the carrier refusing us, and `normal_clearing` also comes with its 5xx failures.
  const cause = /^(403|5\d\d)$/.test(sip) ? 'failed' : (CAUSES.get(named) ?? 'failed');
  return {
    kind: 'hangup',
    cause,
    byCallee: payload.hangup_source === 'callee',
    detail: `${named}, SIP ${sip}`,
  };
}

/** A caller may be anonymous or a SIP address, and chooses that text. */
const MAX_PARTY_LENGTH = 64;

function readIncoming({ from, to, connection_id }: Payload): CallHappening {
  const party = (value: unknown): string => textOf(value).slice(0, MAX_PARTY_LENGTH);
  return { kind: 'incoming', from: party(from), to: party(to), connectionId: textOf(connection_id) };
}

function readSpeechEnd(status: unknown): SpeechEnd {
  if (status === 'completed') return 'completed';
  return status === 'failed' || status === 'file_not_found' ? 'failed' : 'cut';
}

export function readCallHappening(type: string, payload: Payload): CallHappening {
  switch (type) {
    case 'call.initiated':
      return payload.direction === 'incoming' ? readIncoming(payload) : { kind: 'initiated' };
    case 'call.answered':
      return { kind: 'answered' };
    case 'call.machine.detection.ended':
    case 'call.machine.premium.detection.ended':
      return { kind: 'verdict', answerer: ANSWERERS.get(textOf(payload.result)) ?? 'unsure' };
    case 'call.machine.greeting.ended':
    case 'call.machine.premium.greeting.ended':
      return { kind: 'greeting_ended' };
    case 'call.speak.started':
    case 'call.playback.started':
      return { kind: 'speech_started' };
    case 'call.speak.ended':
    case 'call.playback.ended':
      return { kind: 'speech_ended', end: readSpeechEnd(payload.status) };
    case 'call.dtmf.received':
      return { kind: 'key', digit: textOf(payload.digit).slice(0, 1) };
    case 'call.gather.ended':
      return {
        kind: 'gather_ended',
        digit: textOf(payload.digits).slice(0, 1),
        timedOut: payload.status === 'timeout',
      };
    case 'call.bridged':
      return { kind: 'bridged' };
    case 'call.hangup':
      return readHangup(payload);
    case 'call.cost':
      return {
        kind: 'cost',
        amount: parseUsd(textOf(payload.total_cost).replace(/(\.\d{6})\d+$/, '$1')) ?? null,
      };
    default:
      return { kind: 'other' };
  }
}
