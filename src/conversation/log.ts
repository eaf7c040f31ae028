import type { LegName } from '../telnyx/client-state';
import type { Reply } from '../telnyx/commands';
import type { CallMeaning } from '../telnyx/events';
import type { Step } from './step-names';

// A call's log: three sets, in no order. Times are milliseconds since the epoch.

export type LoggedEvent = CallMeaning & {
  id: string;
  leg: LegName;
  /** When it happened, by the carrier's clock. Prices use this. */
  at: number;
  /** When we stored it, by ours. Deadlines use this, so that a difference of clocks cuts no wait short. */
  seenAt: number;
};

export interface Command {
  step: Step;
  sends: number;
  /** How many of the first sends, not counting the latest, were definitely refused. */
  refusedSends?: number;
  firstSentAt: number;
  lastSentAt: number;
  /** Of the latest send; null while it is out, or if its sender died. */
  result: Reply['result'] | null;
  error: string | null;
}

export type FindingKind =
  /** The carrier lists the leg as active. The detail is its control id. */
  | 'listed'
  /** Its status has an end time. */
  | 'ended'
  /** It was never seen, can no longer be ringing, and is not listed. */
  | 'absent'
  /** Telnyx declined every send of its dial, and no webhook, listing or entry of the delivery log shows it. */
  | 'no_trace'
  /** Nothing shows it either, but a send got no reply, so its phone may have rung. */
  | 'unprovable'
  /** It ended with SIP 403, as did so many of its caller id's dials in a row that the fault was not the number's. */
  | 'turned_away'
  /** Nothing showed its end, but it can no longer be up. */
  | 'presumed_ended'
  /** We last asked the carrier about it at this time. */
  | 'inquired'
  /** It may no longer be dialed, or as a callback it was not taken. The detail says why. */
  | 'withdrawn'
  /** Someone asked for it to be hung up. The detail says who. */
  | 'stopped';

export interface Finding {
  kind: FindingKind;
  leg: LegName;
  foundAt: number;
  carrierTime?: number | null;
  detail?: string | null;
}

export interface CallLog {
  /** From the reply to the dial. */
  controlId: string | null;
  events: LoggedEvent[];
  commands: Command[];
  findings: Finding[];
}
