import { readBreakers, resetBreaker, tripBreaker } from '../calls/circuit-breaker';
import { countAcceptedDials, type RecentDial, recentDials } from '../calls/recent-dials';
import type { Context } from '../context';
import { firstRow } from '../platform/db';
import { checkTurnedAway } from './turned-away';

// Trouble that no single reply shows, and that only a run of dials does.

const LOST_DIALS = 3;
/** One silent dial may just have lost its first webhook. */
const SILENT_DIALS = 2;
const LOOK_BACK_MS = 3_600_000;

function carrierIsDown(dials: RecentDial[]): boolean {
  const latest = dials.filter(({ fate }) => fate !== 'other').slice(0, LOST_DIALS);
  return latest.length === LOST_DIALS && latest.every(({ fate }) => fate === 'lost');
}

export async function checkCarrierHealth(context: Context): Promise<void> {
  const { db, settings } = context;
  const since = new Date(Date.now() - LOOK_BACK_MS);
  const breakers = await readBreakers(db);
  const dials = await recentDials(db, since);
  await checkTurnedAway(context, dials, breakers);

  const heard = await firstRow<{ at: Date }>(
    db,
    'SELECT received_at AS at FROM events WHERE received_at > $1 AND call_id IS NOT NULL AND NOT recovered ORDER BY received_at DESC LIMIT 1',
    [since],
  );
  const tripped = breakers.find(({ scope }) => scope === 'account');
  if (tripped) {
    // For the other causes, a probe's reply tells whether they have passed.
    if (tripped.cause === 'silence' && heard && heard.at > tripped.trippedAt)
      await resetBreaker(context, tripped);
    return;
  }
  const overdue = new Date(Date.now() - settings.timing.silenceMs);
  if ((await countAcceptedDials(db, heard?.at ?? since, overdue)) >= SILENT_DIALS)
    await tripBreaker(context, 'silence');
  else if (carrierIsDown(dials)) await tripBreaker(context, 'carrier_down');
}
