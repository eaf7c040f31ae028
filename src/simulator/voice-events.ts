import type Telnyx from 'telnyx';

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
