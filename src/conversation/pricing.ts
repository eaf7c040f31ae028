import type { Micros } from '../platform/money';

export interface Rate {
  perMinute: Micros;
  firstSecs: number;
  nextSecs: number;
  perCall: Micros;
  perTransfer: Micros;
  perSms: Micros;
  /** For each started minute of a recording. Tariffs that 0.1.0 stored have none. */
  perRecordedMinute?: Micros;
}

/** The rates of one call: to the contact, and to each number that it may be transferred to. */
export interface Tariff {
  main: Rate;
  transfers: Record<string, Rate>;
  /** The longest that each recording of the call can be, in seconds. */
  recordings?: number[];
}

/** What happened, in whole seconds from answer. A leg that was not answered is absent. */
export interface Usage {
  talkSecs?: number;
  transfer?: { to: string; talkSecs: number };
  recordings?: number[] | undefined;
}

export function billedSecs({ firstSecs, nextSecs }: Rate, talkSecs: number): number {
  return firstSecs + Math.ceil(Math.max(0, talkSecs - firstSecs) / nextSecs) * nextSecs;
}

/** Rounded once, down: never more than happened. */
export function priceOf({ main, transfers }: Tariff, { talkSecs, transfer, recordings = [] }: Usage): Micros {
  if (talkSecs === undefined) return 0;
  let sixtieths = main.perMinute * billedSecs(main, talkSecs) + main.perCall * 60;
  const onward = transfer && transfers[transfer.to];
  if (onward) sixtieths += onward.perMinute * billedSecs(onward, transfer.talkSecs) + main.perTransfer * 60;
  const recordedMinutes = recordings.reduce((sum, secs) => sum + Math.ceil(secs / 60), 0);
  return Math.floor(sixtieths / 60) + recordedMinutes * (main.perRecordedMinute ?? 0);
}

/** The most that a call with this time limit can cost. */
export function worstCase(tariff: Tariff, limitSecs: number): Micros {
  const transfers = Object.keys(tariff.transfers).map((to) => ({ to, talkSecs: limitSecs }));
  return Math.max(
    ...[undefined, ...transfers].map((transfer) =>
      priceOf(tariff, { talkSecs: limitSecs, transfer, recordings: tariff.recordings }),
    ),
  );
}

/** The longest time limit in this range whose worst case the funds cover, if any. */
export function affordableSecs(
  tariff: Tariff,
  funds: Micros,
  leastSecs: number,
  mostSecs: number,
): number | undefined {
  if (leastSecs > mostSecs || worstCase(tariff, leastSecs) > funds) return undefined;
  let [covered, beyond] = [leastSecs, mostSecs + 1];
  while (beyond - covered > 1) {
    const secs = Math.floor((covered + beyond) / 2);
    if (worstCase(tariff, secs) <= funds) covered = secs;
    else beyond = secs;
  }
  return covered;
}
