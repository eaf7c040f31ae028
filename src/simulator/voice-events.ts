import type Telnyx from 'telnyx';
import type { LegRecord } from './record';

type PayloadOf<Event extends { payload?: unknown }> = NonNullable<Event['payload']>;

/** A payload with one more value in a field than the SDK lists. */
type Widened<Payload, Field extends keyof Payload, More> = Omit<Payload, Field> & {
  [Name in Field]?: Payload[Field] | More;
};

type PremiumGreeting = PayloadOf<Telnyx.CallMachinePremiumGreetingEnded>;

/** The voice webhooks that the simulator sends: the SDK's type for each payload, and what customers have seen besides. */
export interface VoicePayloads {
  'call.initiated': PayloadOf<Telnyx.CallInitiated>;
  'call.answered': PayloadOf<Telnyx.CallAnswered>;
  'call.hangup': PayloadOf<Telnyx.CallHangup> & { end_time: string; telnyx_error: null };
  'call.bridged': PayloadOf<Telnyx.CallBridged>;
  'call.cost': PayloadOf<Telnyx.CallCostWebhookEvent.Data>;
  'call.machine.detection.ended': PayloadOf<Telnyx.CallMachineDetectionEnded>;
  'call.machine.greeting.ended': PayloadOf<Telnyx.CallMachineGreetingEnded>;
  'call.machine.premium.detection.ended': PayloadOf<Telnyx.CallMachinePremiumDetectionEnded>;
  'call.machine.premium.greeting.ended': Widened<PremiumGreeting, 'result', 'prompt_ended'>;
  'call.machine.premium.call_screening.detected': Omit<PremiumGreeting, 'result'> & { result: 'screening' };
  'call.speak.started': PayloadOf<Telnyx.CallSpeakStarted>;
  'call.speak.ended': Widened<PayloadOf<Telnyx.CallSpeakEnded>, 'status', 'failed'>;
  'call.speak.failed': PayloadOf<Telnyx.CallSpeakStarted>;
  'call.playback.started': PayloadOf<Telnyx.CallPlaybackStarted>;
  'call.playback.ended': PayloadOf<Telnyx.CallPlaybackEnded>;
  'call.recording.saved': PayloadOf<Telnyx.CallRecordingSaved> & { recording_id: string };
  'call.dtmf.received': PayloadOf<Telnyx.CallDtmfReceived>;
  'call.gather.ended': PayloadOf<Telnyx.CallGatherEnded> & Pick<Telnyx.Calls.ActionGatherParams, 'gather_id'>;
}

export type HangupCause = NonNullable<VoicePayloads['call.hangup']['hangup_cause']>;

/** Voice events are stamped to the microsecond. */
export const voiceTime = (ms: number): string => new Date(ms).toISOString().replace('Z', '000Z');

const USD_PER_MINUTE = { 'sip-trunking': 0.005, 'call-control': 0.002 };

/** What the carrier charges the account for a leg that has ended. Detection, tax and rental are billed apart. */
export function costOf({ answeredAt, endedAt }: LegRecord, stepSecs: number): VoicePayloads['call.cost'] {
  const secs =
    answeredAt && endedAt ? Math.max(60, Math.ceil((endedAt - answeredAt) / 1000 / stepSecs) * stepSecs) : 0;
  const parts = Object.entries(USD_PER_MINUTE).map(([call_part, rate]) => ({
    call_part,
    rate: String(rate),
    cost: ((secs / 60) * rate).toFixed(4),
    currency: 'USD',
    billed_duration_secs: secs,
  }));
  const total = parts.reduce((sum, { cost }) => sum + Number(cost), 0);
  return { status: 'success', total_cost: total.toFixed(4), billed_duration_secs: secs, cost_parts: parts };
}
