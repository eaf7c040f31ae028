import type { Outcome } from '../conversation/outcomes';
import type { TextState } from '../messages/outgoing';
import { type Db, oneRow } from '../platform/db';
import type { Micros } from '../platform/money';
import { WITH_TALLIES } from './tallies';

export interface Totals {
  contacts: number;
  /** Contacts that are not done: untried, on a call, or waiting for a retry. */
  remaining: number;
  /** Of the contacts that are done. */
  outcomes: Partial<Record<Outcome, number>>;
  dials: number;
  live: number;
  answered: number;
  /** Answered calls of 6 s or less. */
  short: number;
  /** Of those, the ones in which we hung up on a machine. */
  shortOnMachines: number;
  /** As Telnyx counts them: calls that were given up before an answer, and calls to disconnected numbers. */
  abandoned: number;
  disconnected: number;
  /** Its texts by their state, those that were withheld aside. */
  texts: Partial<Record<TextState, number>>;
  /** Of its calls and its texts. */
  cost: Micros;
}

/** Counted from the contacts and the calls in one snapshot, so they cannot drift from them. */
export function totalsOf(db: Db, campaignId: string): Promise<Totals> {
  return oneRow(
    db,
    `${WITH_TALLIES}
     SELECT contacts, remaining, outcomes, dials + live AS dials, live, answered, short,
       "shortOnMachines", abandoned, disconnected, texts, cost + text_cost AS cost FROM (
       SELECT coalesce(sum(n), 0) AS contacts, coalesce(sum(n) FILTER (WHERE outcome IS NULL), 0) AS remaining,
         coalesce(json_object_agg(outcome, n) FILTER (WHERE outcome IS NOT NULL), '{}') AS outcomes
       FROM (SELECT outcome, sum(contacts) AS n FROM of_contacts GROUP BY 1) counted
     ) listed, (
       SELECT coalesce(sum(dials), 0) AS dials, coalesce(sum(answered), 0) AS answered, coalesce(sum(short), 0) AS short,
         coalesce(sum(short) FILTER (WHERE outcome = 'machine'), 0) AS "shortOnMachines",
         coalesce(sum(dials - answered) FILTER (WHERE outcome IN ('no_answer', 'cancelled', 'invalid_number')), 0) AS abandoned,
         coalesce(sum(dials) FILTER (WHERE outcome = 'invalid_number'), 0) AS disconnected,
         coalesce(sum(cost), 0) AS cost
       FROM of_calls
     ) settled, (
       SELECT coalesce(json_object_agg(state, n) FILTER (WHERE state <> 'withheld'), '{}') AS texts, coalesce(sum(cost), 0) AS text_cost
       FROM (SELECT state, sum(texts) AS n, sum(cost) AS cost FROM of_texts GROUP BY 1) counted
     ) texted, (
       SELECT count(*) AS live FROM attempts WHERE campaign_id = $1 AND channel = 'call' AND live
     ) up`,
    [campaignId],
  );
}

// Telnyx surcharges an account past these shares of its calls.
const SHORT_SHARE = 0.15;
const ABANDONED_SHARE = 0.2;
const NEAR = 0.8;
/** Fewer calls than this say nothing about a share. */
const LEAST_CALLS = 50;

export function surchargeWarnings(totals: Totals): string[] {
  const { dials, answered, short, shortOnMachines, abandoned, disconnected } = totals;
  const percent = (share: number): string => `${Math.round(share * 100)}%`;
  const warnings = [];
  if (answered >= LEAST_CALLS && short >= answered * SHORT_SHARE * NEAR) {
    warnings.push(
      `${percent(short / answered)} of answered calls lasted 6 s or less. Telnyx surcharges them above ` +
        `${percent(SHORT_SHARE)} of an account's; leaving a voicemail makes calls to machines longer.` +
        (shortOnMachines > 0 ? ` We hung up on a machine in ${shortOnMachines} of these ${short}.` : ''),
    );
  }
  if (dials >= LEAST_CALLS && abandoned >= dials * ABANDONED_SHARE * NEAR) {
    warnings.push(
      `${percent(abandoned / dials)} of calls were given up before an answer. Telnyx surcharges them above ` +
        `${percent(ABANDONED_SHARE)} of an account's; a longer ring_secs lets more of them be picked up.` +
        (disconnected > 0
          ? ` Telnyx counts disconnected numbers too, and they are ${disconnected} of these ${abandoned}: take them off your list.`
          : ''),
    );
  }
  return warnings;
}
