import type { BreakerCause } from '../calls/breaker-causes';
import { type Breaker, readAccountBreaker, resetBreaker, tripBreaker } from '../calls/circuit-breaker';
import type { Context } from '../context';
import { firstRow, oneRow, rows } from '../platform/db';

export interface RecentDial {
  dialedAt: Date;
  /** 'unheard' was accepted, and nothing more is known; 'lost' got no usable reply even when resent. */
  fate: 'unheard' | 'lost' | 'turned_away' | 'got_through' | 'other';
}

export interface Signs {
  /** Latest first. */
  dials: RecentDial[];
  lastWebhookAt: number;
  /** Dials that were accepted since then, and have had time to produce one. */
  silentDials: number;
}

const STREAK = 3;
/** One silent dial may just have lost its first webhook. */
const SILENT_DIALS = 2;
const RECENT_DIALS = 100;

/** Whether what has become of the latest dials is a reason to stop dialing. */
function troubleIn({ dials, silentDials }: Signs): BreakerCause | undefined {
  if (silentDials >= SILENT_DIALS) return 'silence';
  const streakOf = (fate: RecentDial['fate'], among: RecentDial[]): boolean =>
    among.length >= STREAK && among.slice(0, STREAK).every((dial) => dial.fate === fate);
  if (
    streakOf(
      'lost',
      dials.filter(({ fate }) => fate !== 'other'),
    )
  )
    return 'carrier_down';
  if (
    streakOf(
      'turned_away',
      dials.filter(({ fate }) => fate === 'turned_away' || fate === 'got_through'),
    )
  )
    return 'turned_away';
  return undefined;
}

/** Whether the cause of a tripped breaker is seen to have passed. A probe's reply tells the rest. */
function hasPassed({ cause, trippedAt }: Breaker, { dials, lastWebhookAt }: Signs): boolean {
  if (cause === 'silence') return lastWebhookAt > trippedAt.getTime();
  return (
    cause === 'turned_away' &&
    dials.some(({ fate, dialedAt }) => fate === 'got_through' && dialedAt > trippedAt)
  );
}

export async function checkCarrierHealth(context: Context): Promise<void> {
  const signs = await readSigns(context);
  const breaker = await readAccountBreaker(context.db);
  if (breaker) return hasPassed(breaker, signs) ? resetBreaker(context, breaker) : undefined;
  const trouble = troubleIn(signs);
  if (trouble) await tripBreaker(context, trouble);
}

async function readSigns({ db, settings }: Context): Promise<Signs> {
  const now = Date.now();
  const since = new Date(now - 3_600_000);
  const dials = await rows<RecentDial>(
    db,
    `SELECT dialed_at AS "dialedAt", CASE
         WHEN reason LIKE '%, SIP 403' THEN 'turned_away'
         WHEN control_id IS NULL THEN CASE WHEN result = 'unsure' AND sends > 1 THEN 'lost' ELSE 'other' END
         WHEN settled_at IS NOT NULL AND outcome <> 'unknown' THEN 'got_through'
         ELSE 'unheard' END AS fate
     FROM (SELECT * FROM calls WHERE admitted_at > $1 ORDER BY admitted_at DESC LIMIT ${RECENT_DIALS}) recent,
       LATERAL (SELECT result, sends FROM call_commands WHERE call_id = id AND step = 'dial' LIMIT 1) dial
     WHERE dialed_at IS NOT NULL ORDER BY admitted_at DESC`,
    [since],
  );
  const last = await firstRow<{ at: Date }>(
    db,
    'SELECT received_at AS at FROM events WHERE received_at > $1 AND call_id IS NOT NULL AND NOT recovered ORDER BY received_at DESC LIMIT 1',
    [since],
  );
  const heardAt = last?.at ?? since;
  const { silentDials } = await oneRow<{ silentDials: number }>(
    db,
    `SELECT count(*) AS "silentDials" FROM calls
     WHERE admitted_at > $1::timestamptz - interval '1 minute' AND dialed_at BETWEEN $1 AND $2 AND control_id IS NOT NULL`,
    [heardAt, new Date(now - settings.timing.silenceMs)],
  );
  return { dials, lastWebhookAt: last?.at.getTime() ?? 0, silentDials };
}
