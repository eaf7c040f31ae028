import { chanceFrom } from './chance';
import type { ReportError } from './text-errors';

/** Each point of messaging that is in doubt, with every way that it might behave. The first is the default, and is the field's where that is known. */
export const TEXT_QUIRKS = {
  /** Whether a text that a carrier hands over twice keeps its message id. */
  redeliveryKeepsId: [true, false],
  /** How a send to someone who has opted out fails: with this HTTP status, or later in `message.finalized`. */
  blockedSend: [400, 403, 422, 'finalized'],
  costIsKnown: [true, false],
  finalizedBeforeSent: [false, true],
  /** The HTTP status of a send to a country that the number may not text. */
  countryRefusal: [409, 400],
  /** The last status of a text from a number with no registration. */
  unregisteredEnds: ['delivery_failed', 'sending_failed'],
  undeliveredIsBilled: [true, false],
  /** Whether a report's payload repeats the `webhook_url` of its send. */
  reportShowsUrl: [true, false],
} as const;

export type TextQuirks = { -readonly [Name in keyof typeof TEXT_QUIRKS]: (typeof TEXT_QUIRKS)[Name][number] };

/** The defaults, or with a seed one way of each. */
export function textQuirks(seed?: number): TextQuirks {
  const roll = (name: string): number => (seed === undefined ? 0 : chanceFrom(seed, 'text quirks')(name));
  return Object.fromEntries(
    Object.entries(TEXT_QUIRKS).map(([name, ways]) => [name, ways[Math.floor(roll(name) * ways.length)]]),
  ) as TextQuirks;
}

/** Where Telnyx's documents suggest something other than the field reports. */
export const DOCUMENTED_TEXT_QUIRKS: Partial<TextQuirks> = {
  countryRefusal: 400,
  undeliveredIsBilled: false,
};

export type FinalStatus =
  'delivered' | 'delivery_unconfirmed' | 'delivery_failed' | 'sending_failed' | 'expired';

/** A text as it really travelled. Times are real milliseconds since the epoch. */
export interface TextRecord {
  id: string;
  from: string;
  to: string;
  text: string;
  parts: number;
  at: number;
}

export interface ReceivedText extends TextRecord {
  /** The keyword that Telnyx acted on and answered. */
  answeredAs: 'STOP' | 'START' | 'HELP' | undefined;
  /** The other message ids that it was handed over under. */
  resentAs: string[];
}

export interface SentText extends TextRecord {
  status: FinalStatus;
  error: ReportError | undefined;
}

export interface TextsRecord {
  /** One entry each time that somebody pressed Send. */
  received: ReceivedText[];
  /** Every request that was accepted, whether or not its reply arrived. */
  sent: SentText[];
  /** Requests to text someone who had opted out. */
  blocked: TextRecord[];
}
