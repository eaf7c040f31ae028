import { type Db, oneRow, rows } from '../platform/db';

// What has become of the latest dials, from which the watcher judges the carrier's health.

export interface RecentDial {
  id: string;
  callerId: string;
  phone: string;
  dialedAt: Date;
  /** 'unheard' was accepted, and nothing more is known; 'lost' got no usable reply even when resent. */
  fate: 'unheard' | 'lost' | 'forbidden' | 'got_through' | 'other';
  /** It counts as an attempt. */
  placed: boolean;
}

const RECENT_DIALS = 300;

/** Latest first. */
export function recentDials(db: Db, since: Date): Promise<RecentDial[]> {
  return rows(
    db,
    `SELECT id, caller_id AS "callerId", phone, dialed_at AS "dialedAt", placed, CASE
         WHEN sip_code = '403' AND answered_at IS NULL THEN 'forbidden'
         WHEN control_id IS NULL THEN CASE WHEN result = 'unsure' AND sends > 1 THEN 'lost' ELSE 'other' END
         WHEN settled_at IS NOT NULL AND outcome <> 'unknown' THEN 'got_through'
         ELSE 'unheard' END AS fate
     FROM (SELECT * FROM calls WHERE admitted_at > $1 ORDER BY admitted_at DESC LIMIT ${RECENT_DIALS}) recent,
       LATERAL (SELECT result, sends FROM call_commands WHERE call_id = id AND step = 'dial' LIMIT 1) dial
     WHERE dialed_at IS NOT NULL ORDER BY dialed_at DESC`,
    [since],
  );
}

export async function countAcceptedDials(db: Db, from: Date, until: Date): Promise<number> {
  const { dials } = await oneRow<{ dials: number }>(
    db,
    `SELECT count(*) AS dials FROM calls
     WHERE admitted_at > $1::timestamptz - interval '1 minute' AND dialed_at BETWEEN $1 AND $2 AND control_id IS NOT NULL`,
    [from, until],
  );
  return dials;
}

/** How often in the last day a SIP 403 from this number has been forgiven. */
export async function timesTurnedAway(db: Db, phone: string): Promise<number> {
  const { times } = await oneRow<{ times: number }>(
    db,
    `SELECT count(*) AS times FROM calls
     WHERE phone = $1 AND admitted_at > now() - interval '1 day' AND sip_code = '403' AND NOT placed`,
    [phone],
  );
  return times;
}
