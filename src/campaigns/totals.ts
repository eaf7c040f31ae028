import type { Outcome } from '../calls/outcomes';
import { type Db, oneRow } from '../platform/db';
import type { Micros } from '../platform/money';

export interface Totals {
  contacts: number;
  /** Contacts that are not done: untried, on a call, or waiting for a retry. */
  remaining: number;
  /** Of the contacts that are done. */
  outcomes: Partial<Record<Outcome, number>>;
  dials: number;
  live: number;
  cost: Micros;
}

/** Counted from the contacts and the calls in one snapshot, so they cannot drift from them. */
export function totalsOf(db: Db, campaignId: string): Promise<Totals> {
  return oneRow(
    db,
    `SELECT * FROM (
       SELECT coalesce(sum(n), 0) AS contacts, coalesce(sum(n) FILTER (WHERE outcome IS NULL), 0) AS remaining,
         coalesce(json_object_agg(outcome, n) FILTER (WHERE outcome IS NOT NULL), '{}') AS outcomes
       FROM (SELECT CASE WHEN state = 'done' THEN outcome END AS outcome, count(*) AS n FROM contacts WHERE campaign_id = $1 GROUP BY 1) counted
     ) of_contacts, (
       SELECT count(*) FILTER (WHERE placed) AS dials, count(*) FILTER (WHERE settled_at IS NULL) AS live, coalesce(sum(price), 0) AS cost
       FROM calls WHERE campaign_id = $1
     ) of_calls`,
    [campaignId],
  );
}
