import { type Db, oneRow } from '../../platform/db';

/** The state of the whole installation, as Postgres has it. Alerts and metrics both read this. */
export interface Vitals {
  channelsInUse: number;
  gateCause: string | null;
  openAlerts: number;
  /** The age of the oldest event that has not taken effect. */
  forwardingLagSecs: number;
  /** Since the last reconciliation in which every check worked; null if there has been none. */
  reconciliationAgeSecs: number | null;
  /** Of the calls dialed in the last five minutes but one, and those of them with an answered or hangup webhook. */
  recentDials: number;
  recentDialsHeard: number;
}

export function readVitals(db: Db): Promise<Vitals> {
  return oneRow(
    db,
    `SELECT (SELECT count(*) FROM calls WHERE settled_at IS NULL) AS "channelsInUse",
       (SELECT cause FROM dial_gate WHERE scope = 'account') AS "gateCause",
       (SELECT count(*) FROM alerts WHERE cleared_at IS NULL) AS "openAlerts",
       (SELECT coalesce(extract(epoch FROM now() - min((SELECT received_at FROM events WHERE key = oldest.key))), 0)
        FROM (SELECT key FROM event_outbox ORDER BY due_at LIMIT 1000) oldest) AS "forwardingLagSecs",
       (SELECT extract(epoch FROM now() - last_success_at) FROM reconciliation) AS "reconciliationAgeSecs",
       count(*) AS "recentDials",
       count(*) FILTER (WHERE (
         SELECT true FROM events WHERE call_id = calls.id AND type IN ('call.answered', 'call.hangup') AND NOT recovered LIMIT 1
       )) AS "recentDialsHeard"
     FROM calls
     WHERE admitted_at BETWEEN now() - interval '6 minutes' AND now() - interval '1 minute' AND control_id IS NOT NULL`,
  );
}
