import type { CallOutcome } from '../conversation/outcomes';
import { type Db, oneRow, rows } from '../platform/db';
import type { Micros } from '../platform/money';
import { WITH_TALLIES } from './tallies';

export interface Bucket {
  at: Date;
  outcomes: Partial<Record<CallOutcome, number>>;
  cost: Micros;
}

const MOST_BUCKETS = 60;
const TALLY_SECS = 900;
const WIDTHS_SECS = [1, 5, 15, 60, 300, TALLY_SECS, 3600, 3 * 3600, 6 * 3600, 86_400, 7 * 86_400];
/** Up to this many calls are read one by one. More come from the tallies, which know only quarters of an hour. */
const MOST_CALLS_READ = 30_000;

const bucketed = (source: string): string => `
  SELECT at, json_object_agg(outcome, dials) AS outcomes, sum(cost) AS cost FROM (
    SELECT date_bin(make_interval(secs => $2), slot, 'epoch') AS at, outcome, sum(dials) AS dials, sum(cost) AS cost
    FROM ${source} WHERE dials > 0 AND outcome IS NOT NULL GROUP BY 1, 2
  ) counted GROUP BY at ORDER BY at`;
const CALLS = `(
  SELECT admitted_at AS slot, outcome, placed::integer AS dials, price AS cost
  FROM attempts WHERE channel = 'call' AND campaign_id = $1 AND line IS NOT NULL AND settled_at IS NOT NULL
) settled`;

/** The outcomes of a campaign's calls over time, in buckets of one width with no gaps. */
export async function historyOf(
  db: Db,
  campaignId: string,
): Promise<{ widthSecs: number; buckets: Bucket[] }> {
  const span =
    'coalesce(extract(epoch FROM max(slot) - min(slot)), 0) AS secs, coalesce(sum(dials), 0) AS dials';
  const spanOf = (query: string): Promise<{ secs: number; dials: number }> => oneRow(db, query, [campaignId]);
  const tallied = await spanOf(`${WITH_TALLIES} SELECT ${span} FROM of_calls`);
  const few = tallied.dials <= MOST_CALLS_READ;
  const { secs } = few ? await spanOf(`SELECT ${span} FROM ${CALLS}`) : tallied;
  const widthSecs =
    WIDTHS_SECS.find((width) => width * MOST_BUCKETS > secs && (few || width >= TALLY_SECS)) ?? 30 * 86_400;

  const query = few ? bucketed(CALLS) : `${WITH_TALLIES} ${bucketed('of_calls')}`;
  const buckets: Bucket[] = [];
  for (const bucket of await rows<Bucket>(db, query, [campaignId, widthSecs])) {
    const next = (): number => (buckets.at(-1)?.at.getTime() ?? Infinity) + widthSecs * 1000;
    while (next() < bucket.at.getTime()) buckets.push({ at: new Date(next()), outcomes: {}, cost: 0 });
    buckets.push(bucket);
  }
  return { widthSecs, buckets };
}
