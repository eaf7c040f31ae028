import { type Micros, parseUsd } from '../platform/money';

export type Answerer = 'person' | 'machine' | 'screening' | 'fax' | 'unsure';
/** Only the beep shows that a mailbox is recording. */
export type GreetingEnd = 'beep' | 'pause' | 'timer';
export type SpeechEnd = 'completed' | 'cut' | 'beep' | 'failed';
export type HangupCause =
  'normal' | 'busy' | 'rejected' | 'invalid_number' | 'no_answer' | 'time_limit' | 'failed';

interface GatherEnd {
  timedOut: boolean;
  byBeep?: boolean;
  /** A hangup or a stop of ours ended it. */
  cut?: boolean;
  /** Takes the place of an identity check's digits before the event is stored. */
  matched?: boolean | undefined;
}

/** What a voice webhook says, in our terms. The optional fields are missing from what 0.1.0 stored. */
export type CallHappening =
  | { kind: 'initiated' }
  | { kind: 'incoming'; from: string; to: string; connectionId: string }
  | { kind: 'answered' }
  | { kind: 'verdict'; answerer: Answerer }
  | { kind: 'greeting_ended'; by?: GreetingEnd }
  | { kind: 'speech_started' }
  | { kind: 'speech_ended'; end: SpeechEnd }
  | { kind: 'key'; digit: string }
  | ({ kind: 'gather_ended' } & GatherEnd & ({ digits: string } | { digit: string }))
  | { kind: 'bridged' }
  | { kind: 'hangup'; cause: HangupCause; byCallee: boolean; detail: string; sip?: string; blocked?: boolean }
  | { kind: 'cost'; amount: Micros | null }
  | { kind: 'other' };

export type Payload = Record<string, unknown>;

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Stands for digits that are not kept. */
export const HIDDEN = '?';

/** Every key that an event reports. */
export function digitsOf(event: CallHappening): string {
  if (event.kind !== 'key' && event.kind !== 'gather_ended') return '';
  return 'digits' in event ? event.digits : event.digit;
}

/** Telnyx gathers no more. */
const MAX_DIGITS = 128;

const GREETING_ENDS = new Map<string, GreetingEnd>([
  ['beep_detected', 'beep'],
  ['prompt_ended', 'pause'],
  ['ended', 'pause'],
]);

const SPEECH_ENDS = new Map<string, SpeechEnd>([
  ['completed', 'completed'],
  ['cancelled_amd', 'beep'],
  ['failed', 'failed'],
  ['file_not_found', 'failed'],
  ['unknown', 'failed'],
]);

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

/** These say more than the cause beside them: a declined call can come as `user_busy`, and 480 as `unspecified`. */
const SIP_CAUSES = new Map<string, HangupCause>([
  ['403', 'failed'],
  ['404', 'invalid_number'],
  ['480', 'no_answer'],
  ['486', 'busy'],
  ['603', 'rejected'],
  ['607', 'rejected'],
  ['608', 'rejected'],
]);

/** How a spam filter says no. A person who declines also gives 603, so only a share of these means anything. */
const BLOCKING = new Set(['403', '603', '607', '608']);

function readHangup(payload: Payload): CallHappening {
  const [named, sip] = [textOf(payload.hangup_cause), textOf(payload.sip_hangup_cause)];
  const dCode = textOf((payload.telnyx_error as Payload | null | undefined)?.error_code);
  // A D-code means that Telnyx itself ended the call, as with the 404 for a number that it has no route to.
  const byCarrier = dCode !== '' || /^5\d\d$/.test(sip);
  return {
    kind: 'hangup',
    cause: byCarrier ? 'failed' : (SIP_CAUSES.get(sip) ?? CAUSES.get(named) ?? 'failed'),
    byCallee: payload.hangup_source === 'callee',
    detail: [named, `SIP ${sip}`, dCode].filter(Boolean).join(', '),
    sip: /^\d{3}$/.test(sip) ? sip : undefined,
    blocked: !byCarrier && BLOCKING.has(sip),
  };
}

/** A caller may be anonymous or a SIP address, and chooses that text. */
const MAX_PARTY_LENGTH = 64;

function readIncoming({ from, to, connection_id }: Payload): CallHappening {
  const party = (value: unknown): string => textOf(value).slice(0, MAX_PARTY_LENGTH);
  return { kind: 'incoming', from: party(from), to: party(to), connectionId: textOf(connection_id) };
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
      return { kind: 'greeting_ended', by: GREETING_ENDS.get(textOf(payload.result)) ?? 'timer' };
    case 'call.machine.premium.call_screening.detected':
      return { kind: 'verdict', answerer: 'screening' };
    case 'call.speak.started':
    case 'call.playback.started':
      return { kind: 'speech_started' };
    case 'call.speak.ended':
    case 'call.playback.ended':
      return { kind: 'speech_ended', end: SPEECH_ENDS.get(textOf(payload.status)) ?? 'cut' };
    case 'call.speak.failed':
      return { kind: 'speech_ended', end: 'failed' };
    case 'call.dtmf.received':
      return { kind: 'key', digit: textOf(payload.digit).slice(0, 1) };
    case 'call.gather.ended':
      return {
        kind: 'gather_ended',
        digits: textOf(payload.digits)
          .slice(0, MAX_DIGITS)
          .replace(/(?<=.)#$/, ''),
        timedOut: payload.status === 'timeout',
        byBeep: payload.status === 'cancelled_amd',
        cut: payload.status === 'call_hangup' || payload.status === 'cancelled',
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
