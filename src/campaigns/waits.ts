import { GATE_CAUSES } from '../calls/circuit-breaker';

/** Every reason for which a campaign may not be dialing, as its operator is told it. */
export const WAITS = {
  start: 'It has not reached its start time.',
  resume: 'It is paused.',
  playback: 'Telnyx could not play its message. See the alert, mend the audio or the voice, and resume it.',
  refusals: 'Telnyx refused one dial after another. See the alert, mend the cause, and resume it.',
  calling_hours: 'Calling hours are closed for everyone who is left.',
  retry: 'Everyone who is left is waiting for a retry, or has had the most calls allowed in 24 hours.',
  channels: 'Every channel that it may use is taken.',
  pace: 'It is at its dial rate.',
  funds: "The tenant's balance does not cover another call. Top it up.",
  holds: "What is left of the tenant's balance is held by calls that are up.",
  tenant: 'The tenant is suspended, or has not been topped up enough to become active.',
  calls: 'Its last calls are still up.',
  late_events: 'Its calls have ended, and some of their events have yet to come.',
  ...GATE_CAUSES,
};

export interface Wait {
  for: keyof typeof WAITS;
  until?: number | undefined;
}
