import type Telnyx from 'telnyx';
import type { LegRecord } from './record';

type PayloadOf<Event extends { payload?: unknown }> = NonNullable<Event['payload']>;

/** The voice webhooks that the simulator sends, with the SDK's type for each payload. */
export interface VoicePayloads {
  'call.initiated': PayloadOf<Telnyx.CallInitiated>;
  'call.answered': PayloadOf<Telnyx.CallAnswered>;
  'call.hangup': PayloadOf<Telnyx.CallHangup> & { end_time: string };
  'call.bridged': PayloadOf<Telnyx.CallBridged>;
  'call.cost': PayloadOf<Telnyx.CallCostWebhookEvent.Data>;
  'call.machine.detection.ended': PayloadOf<Telnyx.CallMachineDetectionEnded>;
  'call.machine.greeting.ended': PayloadOf<Telnyx.CallMachineGreetingEnded>;
  'call.machine.premium.detection.ended': PayloadOf<Telnyx.CallMachinePremiumDetectionEnded>;
  'call.machine.premium.greeting.ended': PayloadOf<Telnyx.CallMachinePremiumGreetingEnded>;
  'call.speak.started': PayloadOf<Telnyx.CallSpeakStarted>;
  'call.speak.ended': PayloadOf<Telnyx.CallSpeakEnded>;
  'call.playback.started': PayloadOf<Telnyx.CallPlaybackStarted>;
  'call.playback.ended': PayloadOf<Telnyx.CallPlaybackEnded>;
  'call.dtmf.received': PayloadOf<Telnyx.CallDtmfReceived>;
  'call.gather.ended': PayloadOf<Telnyx.CallGatherEnded>;
}

export type HangupCause = NonNullable<VoicePayloads['call.hangup']['hangup_cause']>;

/** Voice events are stamped to the microsecond. */
export const voiceTime = (ms: number): string => new Date(ms).toISOString().replace('Z', '000Z');

const USD_PER_MINUTE = 0.007;

/** What the carrier charges the account for a leg that has ended. */
export function costOf({ answeredAt, endedAt }: LegRecord): VoicePayloads['call.cost'] {
  const minutes = answeredAt && endedAt ? Math.max(1, Math.ceil((endedAt - answeredAt) / 60_000)) : 0;
  const [cost, billed_duration_secs] = [(minutes * USD_PER_MINUTE).toFixed(4), minutes * 60];
  const part = {
    call_part: 'call-control',
    rate: String(USD_PER_MINUTE),
    cost,
    currency: 'USD',
    billed_duration_secs,
  };
  return { status: 'success', total_cost: cost, billed_duration_secs, cost_parts: [part] };
}
