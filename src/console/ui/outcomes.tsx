import type { CallOutcome, Outcome } from '../../conversation/outcomes';
import { words } from './format';

const MEANINGS: Record<Outcome, string> = {
  delivered: 'The message got through. Whether they confirmed is in their answer',
  voicemail: 'The whole message was left on a machine',
  sent: 'The text was sent, and no receipt came back',
  partial: 'Ended before the end of the message',
  machine: 'A machine answered, and no message was left',
  no_answer: 'It rang and nobody answered',
  busy: 'The line was busy',
  rejected: 'The call was declined',
  opted_out: 'They asked not to be called again',
  failed: 'The carrier could not complete the call',
  undelivered: 'The text did not arrive',
  invalid_number: 'The number cannot be called',
  unknown: "The carrier's records do not say",
  suppressed: 'Not called: on the do-not-call list, or not allowed',
  duplicate: 'Not called: the same as an earlier row',
  expired: 'Not called before the campaign ended',
  cancelled: 'Cancelled before anyone was reached',
};

/** In the order in which they are shown and stacked. */
export const OUTCOMES = Object.keys(MEANINGS) as Outcome[];

const NEVER_DIALED: Record<Exclude<Outcome, CallOutcome>, true> = {
  sent: true,
  undelivered: true,
  suppressed: true,
  duplicate: true,
  expired: true,
};
export const CALL_OUTCOMES = OUTCOMES.filter((outcome) => !(outcome in NEVER_DIALED));

const colourOf = (outcome: Outcome): string => `var(--${outcome})`;

/** The outcomes that have occurred. */
export const inOrder = (counts: Partial<Record<Outcome, number>>) =>
  OUTCOMES.flatMap((outcome) => {
    const value = counts[outcome];
    return value ? { outcome, name: words(outcome), colour: colourOf(outcome), value } : [];
  });

export function OutcomeLabel({ outcome }: { outcome: Outcome }) {
  return (
    <span class="outcome" title={MEANINGS[outcome]}>
      <i style={{ background: colourOf(outcome) }} />
      {words(outcome)}
    </span>
  );
}
