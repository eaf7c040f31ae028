import type { Context } from '../context';
import { firstRow, rows } from '../platform/db';
import type { RateLimit, Reading } from '../telnyx/records';

// Telnyx limits each endpoint by itself, so each has one budget here, which all workers share.

/** No minute has more requests than the two together. */
export const BUDGETS = {
  /** Telnyx publishes no limit for it. Another of its logs allows 40 requests a minute. */
  deliveries: { perMinute: 24, atOnce: 12 },
  /** Whole listings. The watcher needs 30. */
  active_calls: { perMinute: 120, atOnce: 20 },
  status: { perMinute: 1500, atOnce: 250 },
};

type Endpoint = keyof typeof BUDGETS;

/** A request that can wait leaves half of the budget to those that cannot. */
export type Urgency = 'now' | 'can_wait';

/** While Telnyx says that this many requests remain, there is nothing to save up for. */
const PLENTY = 500;
const DEFAULT_PAUSE_SECS = 10;
const LONGEST_PAUSE_SECS = 300;

/** For how long Telnyx wants no more requests. */
function pauseSecsAfter(result: string, { remaining, resetSecs }: RateLimit = {}): number {
  if (result !== 'rate_limited' && remaining !== 0) return 0;
  return Math.min(LONGEST_PAUSE_SECS, Math.max(1, resetSecs ?? DEFAULT_PAUSE_SECS));
}

/** Makes the request if its endpoint's budget allows, and otherwise answers as Telnyx's own limit would. */
export async function withinBudget<Value>(
  { db, settings }: Context,
  endpoint: Endpoint,
  urgency: Urgency,
  request: () => Promise<Reading<Value>>,
): Promise<Reading<Value>> {
  const { perMinute, atOnce } = BUDGETS[endpoint];
  const interval = (secs: number): string => `${secs * settings.timing.carrierSecondMs} ms`;
  const costSecs = 60 / perMinute;
  const allowed = await firstRow(
    db,
    `INSERT INTO request_budgets AS budget (endpoint, spent_until) VALUES ($1, now() + $2::interval)
     ON CONFLICT (endpoint) DO UPDATE SET spent_until = greatest(budget.spent_until, now()) + $2::interval
     WHERE budget.spent_until + $2::interval <= now() + $3::interval AND budget.paused_until <= now()
     RETURNING 1`,
    [endpoint, interval(costSecs), interval(costSecs * (urgency === 'now' ? atOnce : atOnce / 2))],
  );
  if (!allowed) return { result: 'rate_limited', error: 'its rate limit leaves no request for now' };

  const reading = await request();
  const pauseSecs = pauseSecsAfter(reading.result, reading.limit);
  if (pauseSecs > 0)
    await rows(
      db,
      'UPDATE request_budgets SET paused_until = greatest(paused_until, now() + $2::interval) WHERE endpoint = $1',
      [endpoint, interval(pauseSecs)],
    );
  else if ((reading.limit?.remaining ?? 0) >= PLENTY)
    await rows(db, 'UPDATE request_budgets SET spent_until = now() WHERE endpoint = $1', [endpoint]);
  return reading;
}
