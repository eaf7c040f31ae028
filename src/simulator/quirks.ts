import { chanceFrom } from './chance';

/** Each point that Telnyx's documents leave open, with every way that it might behave. The first is the default. */
export const QUIRKS = {
  /** What a dial with a known `command_id` gets. */
  duplicateDial: ['first_ids', 'no_ids', 'error'],
  refusedDialUsesItsId: [false, true],
  /** Whether a dial is refused in its reply, or accepted and then hung up with SIP 403. */
  limitRefusal: ['error', 'hangup'],
  /** The body of a refused dial: three that customers have seen, and the one in Telnyx's documents. */
  refusalBody: ['with_telnyx_error', 'numeric_code', 'detail_only', 'documented'],
  speakEventsInGather: [true, false],
  keysOutsideGather: [false, true],
  /** Whether a speech that a hangup cuts short still gets its `ended` event. */
  speechEndAfterHangup: [true, false],
  ringingIsListed: [true, false],
  ringingIsAlive: [false, true],
  durationIncludesRinging: [false, true],
  listLagSecs: [0, 2],
  deliveryLogLagSecs: [1, 20],
  /** The status of a call that ended over 10 minutes ago. */
  forgottenCallStatus: [422, 404],
  costDelaySecs: [1, 20],
  retryKeepsTimestamp: [false, true],
} as const;

export type Quirks = { -readonly [Name in keyof typeof QUIRKS]: (typeof QUIRKS)[Name][number] };

function choose(indexOf: (name: string, count: number) => number): Quirks {
  return Object.fromEntries(
    Object.entries(QUIRKS).map(([name, ways]) => [name, ways[indexOf(name, ways.length)]]),
  ) as Quirks;
}

export const defaultQuirks = (): Quirks => choose(() => 0);

export const quirksFrom = (seed: number): Quirks =>
  choose((name, count) => Math.floor(chanceFrom(seed, 'quirks')(name) * count));
