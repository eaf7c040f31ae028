import type { LegRecord } from './record';

// What a true report must say of the record. It shares nothing with the product's own rules, so that it can judge them.

export interface Terms {
  optOutKeys: string[];
  /** In micro-dollars. */
  perMinute: number;
  firstSecs: number;
  nextSecs: number;
  perCall?: number;
  perTransfer?: number;
}

export interface Truth {
  outcome: string;
  price: number;
}

const UNANSWERED = {
  busy: 'busy',
  rejected: 'rejected',
  invalid: 'invalid_number',
  congestion: 'failed',
} as Record<string, string>;

function outcomeOf(leg: LegRecord, { optOutKeys }: Terms): string {
  if (leg.answeredAt === null)
    return (leg.cause !== 'originator_cancel' && UNANSWERED[leg.callee]) || 'no_answer';
  if (leg.keys.some((key) => optOutKeys.includes(key))) return 'opted_out';
  if (leg.keys.length > 0) return 'delivered';
  const [speech] = leg.speeches;
  if (leg.callee === 'machine' && !speech) return 'machine';
  if (!speech?.completionShown) return 'partial';
  return leg.callee === 'machine' ? 'voicemail' : 'delivered';
}

function billedSecs(
  { answeredAt, endedAt, timeLimitSecs }: LegRecord,
  { firstSecs, nextSecs }: Terms,
): number {
  if (answeredAt === null) return 0;
  const talkMs = Math.min((endedAt ?? Date.now()) - answeredAt, timeLimitSecs * 1000);
  let secs = firstSecs;
  while (secs * 1000 < talkMs) secs += nextSecs;
  return secs;
}

/** The truth about each dialed leg, in the order of dialing, with its transfer priced in. */
export function judge(legs: LegRecord[], terms: Terms): (Truth & { leg: LegRecord })[] {
  const transfers = new Map(
    legs.filter((leg) => leg.transferOf && leg.answeredAt !== null).map((leg) => [leg.transferOf, leg]),
  );
  return legs
    .filter((leg) => !leg.transferOf)
    .map((leg) => {
      const onward = transfers.get(leg.controlId);
      const secs = billedSecs(leg, terms) + (onward ? billedSecs(onward, terms) : 0);
      const fees =
        (leg.answeredAt === null ? 0 : (terms.perCall ?? 0)) + (onward ? (terms.perTransfer ?? 0) : 0);
      return { leg, outcome: outcomeOf(leg, terms), price: Math.floor((secs * terms.perMinute) / 60) + fees };
    });
}
