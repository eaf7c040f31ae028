import { BREAKER_CAUSES, type BreakerCause } from '../calls/breaker-causes';

const OWN_WAITS = {
  start: 'It has not reached its start time.',
  resume: 'It is paused.',
  playback: 'Telnyx could not play its message. See the alert, mend the audio or the voice, and resume it.',
  refusals: 'Telnyx refused one dial after another. See the alert, mend the cause, and resume it.',
  spam: 'Carriers blocked many of its texts as spam. See the alert, mend the cause, and resume it.',
  fault:
    'Ringtrue met a fault of its own in this campaign. See the alert and the log, and resume it to try again.',
  calling_hours: 'Calling hours are closed for everyone who is left.',
  retry:
    'Everyone who is left is waiting for a retry or a later step, or has had the most calls allowed in 24 hours.',
  unread: 'A text has just come in, and is being read first in case it is an opt-out.',
  send_at: 'Everyone who is left is waiting for their own time, or for another try.',
  numbers_refused:
    'Telnyx refuses to dial the numbers that are left. They are tried again now and then; see the alert.',
  number_not_owned: 'Its caller ids now belong to another tenant. Give one back, or cancel it.',
  texts_held: 'Its sending number is held until the Telnyx account is mended. See the alert.',
  daily_texts: 'Its sending number has sent as many texts as it may today.',
  channels: 'Every channel that it may use is taken.',
  pace: 'It is dialing as fast as it may.',
  funds: "The tenant's balance does not cover another call or text. Top it up.",
  holds: "What is left of the tenant's balance is held by calls that are up and texts on their way.",
  tenant: 'The tenant is suspended, or has not been topped up enough to become active.',
  calls: 'Its last calls or texts are still under way.',
  late_events: 'Its calls have ended, and Telnyx has yet to report some of what happened on them.',
};

export interface Wait {
  for: keyof typeof OWN_WAITS | BreakerCause;
  until?: number | undefined;
}

/** Every reason for which a campaign may not be dialing, as its operator is told it. */
export const WAITS = {
  ...OWN_WAITS,
  ...Object.fromEntries(Object.entries(BREAKER_CAUSES).map(([cause, { why }]) => [cause, why])),
} as Record<Wait['for'], string>;

/** These come and go within seconds in a healthy campaign, so nobody is told of them. */
export const isFleeting = (cause: Wait['for'] | null | undefined): boolean =>
  !cause || ['channels', 'pace', 'calls', 'late_events'].includes(cause);
