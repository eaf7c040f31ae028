import { isLive } from '../../calls/store';
import { oneRow, type Tx } from '../../platform/db';
import type { Settings } from '../../platform/settings';
import type { Campaign } from '../../campaigns/store';

export const PACE_POLL_MS = 100;
const SPREAD_OVER_POLLS = 8;
/** A crowd takes a few dozen turns a second, and they must add up to the rate. */
const MOST_PARTS = 32;
/** How far ahead of the dials admission may run, and how long a person may be kept waiting before it stops. */
const AHEAD_MS = 300;
const LAG_MS = 250;
const HORIZON_MS = 3000;
/** What Telnyx allows an account. A higher rate is earned. */
const STARTING_RATE = 30;
const GROWTH = 1.25;

/** How the workers have kept up in the last few seconds. */
export interface Load {
  /** Calls that have been admitted, and whose dial has not left yet. */
  unsent: number;
  /** Someone who has answered is waiting for the message. */
  lagging: boolean;
  endedPerSecond: number;
}

/**
 * Most of a call's work comes at its end, long after its dial, so idle workers prove nothing about a rate. Calls start
 * only a little faster than they have been ending.
 */
export function provenRate({ endedPerSecond }: Load, allowed: number): number {
  return Math.min(allowed, Math.max(STARTING_RATE, endedPerSecond * GROWTH));
}

/** Live calls come first: nobody is admitted while dials pile up unsent, or while a person waits. */
export function headroom({ unsent, lagging }: Load, rate: number): number {
  return lagging ? 0 : Math.max(0, Math.ceil((rate * AHEAD_MS) / 1000) - unsent);
}

/** How many calls the dial rates and the load let a campaign start now. `dialing` campaigns share the account's rate. */
export async function paceFor(
  tx: Tx,
  campaign: Campaign,
  { RINGTRUE_DIALS_PER_SECOND: allowed }: Settings,
  dialing: number,
  now: number,
): Promise<number> {
  const load = await readLoad(tx, now);
  const rate = provenRate(load, allowed);
  return Math.min(
    Math.ceil(rate / (dialing > 1 ? Math.min(dialing * 4, MOST_PARTS) : 1)),
    // A campaign's own second of dials is spread over that second, or its calls would all be answered at once.
    Math.ceil((campaign.dialsPerSecond ?? Infinity) / SPREAD_OVER_POLLS),
    headroom(load, rate),
    await paceLeft(tx, rate, null),
    campaign.dialsPerSecond ? await paceLeft(tx, campaign.dialsPerSecond, campaign.id) : Infinity,
  );
}

const hasSent = (callId: string, step: string): string =>
  `(SELECT true FROM call_commands WHERE call_id = ${callId} AND step = '${step}') IS NOT NULL`;

/** A dial that waits for the carrier's reply is no load of ours, so it does not count. */
const UNSENT = `settled_at IS NULL AND dialed_at IS NULL AND NOT ${hasSent('calls.id', 'dial')}`;

function readLoad(tx: Tx, now: number): Promise<Load> {
  return oneRow(
    tx,
    `SELECT (SELECT count(*) FROM calls WHERE ${UNSENT} AND direction = 'outbound' AND admitted_at > $1) AS unsent,
       count(*) FILTER (WHERE received_at < $2 AND meaning ->> 'answerer' = 'person'
         AND NOT ${hasSent('events.call_id', 'message')} AND ${isLive('events.call_id')}) > 0 AS lagging,
       count(*) FILTER (WHERE type = 'call.hangup' AND leg = 'main') * 1000.0 / ${HORIZON_MS} AS "endedPerSecond"
     FROM events WHERE received_at > $1`,
    [new Date(now - HORIZON_MS), new Date(now - LAG_MS)],
  );
}

/** A second's worth of dials, less those admitted in that time and those still unsent. */
async function paceLeft(tx: Tx, perSecond: number, campaignId: string | null): Promise<number> {
  const allowance = Math.max(1, Math.floor(perSecond));
  const { used } = await oneRow<{ used: number }>(
    tx,
    `SELECT count(*) AS used FROM (
       SELECT id, campaign_id, direction FROM calls WHERE admitted_at > statement_timestamp() - make_interval(secs => $1)
       UNION SELECT id, campaign_id, direction FROM calls WHERE settled_at IS NULL AND dialed_at IS NULL
     ) recent
     WHERE direction = 'outbound' AND ($2::text IS NULL OR campaign_id = $2)`,
    [allowance / perSecond, campaignId],
  );
  return Math.max(0, allowance - used);
}
