import type { Outcome } from '../../conversation/outcomes';
import { rows, type Tx } from '../../platform/db';
import { onDoNotCall } from '../../permission/do-not-call';
import type { Campaign } from '../../campaigns/store';

// A campaign's contacts as a queue per group of time zones, so that closed zones cost admission nothing.

export interface Queue {
  zones: string;
  /** When its next contact is due, calling hours aside. */
  dueAt: number;
}

/** The queues that still hold a contact. */
export function readQueues(tx: Tx, campaign: Campaign): Promise<Queue[]> {
  return rows(
    tx,
    `SELECT * FROM (
       SELECT grouped AS zones, coalesce(
         (SELECT 0 FROM contacts WHERE campaign_id = $1 AND zones = grouped AND state = 'new' ORDER BY line LIMIT 1),
         (SELECT extract(epoch FROM min(due_at)) * 1000 FROM contacts WHERE campaign_id = $1 AND zones = grouped AND state = 'later')
       ) AS "dueAt"
       FROM unnest($2::text[]) AS grouped OFFSET 0
     ) queues WHERE "dueAt" IS NOT NULL`,
    [campaign.id, campaign.zoneGroups],
  );
}

export interface DueContact {
  line: number;
  phone: string;
  cells: string[];
  zones: string;
  optedOut: boolean;
  /** The tenant has a call up to this number. */
  onACall: boolean;
  /** When the tenant rang this number in the last 24 hours, latest first. */
  rungAt: Date[];
}

/** Locks and returns the next contacts of these queues, in file order. */
export function claimDue(
  tx: Tx,
  campaign: Campaign,
  zones: string[],
  limit: number,
  now: number,
): Promise<DueContact[]> {
  return rows(
    tx,
    `WITH due AS (
       SELECT line FROM unnest($2::text[]) AS grouped, LATERAL (
         (SELECT line FROM contacts WHERE campaign_id = $1 AND zones = grouped AND state = 'new' ORDER BY line LIMIT $3)
         UNION ALL
         (SELECT line FROM contacts WHERE campaign_id = $1 AND zones = grouped AND state = 'later' AND due_at <= $4 ORDER BY due_at LIMIT $3)
       ) heads ORDER BY line LIMIT $3
     )
     SELECT line, phone, cells, zones, ${onDoNotCall('$5', 'contacts.phone')} AS "optedOut",
       EXISTS (SELECT FROM calls WHERE tenant_id = $5 AND phone = contacts.phone AND settled_at IS NULL AND direction = 'outbound') AS "onACall",
       ARRAY(
         SELECT admitted_at FROM calls
         WHERE phone = contacts.phone AND admitted_at > $4 - interval '24 hours' AND tenant_id = $5 AND placed AND direction = 'outbound'
         ORDER BY admitted_at DESC
       ) AS "rungAt"
     FROM contacts
     WHERE campaign_id = $1 AND line = ANY (ARRAY(SELECT line FROM due)) AND (state = 'new' OR (state = 'later' AND due_at <= $4))
     ORDER BY line FOR UPDATE OF contacts SKIP LOCKED`,
    [campaign.id, zones, limit, new Date(now), campaign.tenantId],
  );
}

export type ContactChange = { line: number } & (
  { state: 'calling' } | { state: 'later'; due: Date } | { state: 'done'; outcome: Outcome; reason: string }
);

export async function changeContacts(tx: Tx, campaignId: string, changes: ContactChange[]): Promise<void> {
  if (changes.length === 0) return;
  await rows(
    tx,
    `UPDATE contacts SET state = change.state, due_at = due, outcome = coalesce(change.outcome, contacts.outcome),
       reason = coalesce(change.reason, contacts.reason)
     FROM json_to_recordset($2) AS change (line integer, state text, due timestamptz, outcome text, reason text)
     WHERE campaign_id = $1 AND contacts.line = change.line AND contacts.line = ANY ($3)`,
    [campaignId, JSON.stringify(changes), changes.map(({ line }) => line)],
  );
}

const CLOSE_BATCH = 2000;

/** Closes a batch of a queue's contacts. One that has been tried keeps its last outcome. */
export async function closeQueue(
  tx: Tx,
  campaignId: string,
  zones: string,
  outcome: 'expired' | 'cancelled',
  reason: string,
): Promise<void> {
  await rows(
    tx,
    `UPDATE contacts SET state = 'done', due_at = NULL, outcome = coalesce(outcome, $3),
       reason = CASE WHEN outcome IS NULL THEN $4 ELSE reason END
     WHERE campaign_id = $1 AND state IN ('new', 'later') AND line = ANY (ARRAY(
       (SELECT line FROM contacts WHERE campaign_id = $1 AND zones = $2 AND state = 'new' ORDER BY line LIMIT ${CLOSE_BATCH})
       UNION ALL
       (SELECT line FROM contacts WHERE campaign_id = $1 AND zones = $2 AND state = 'later' ORDER BY due_at LIMIT ${CLOSE_BATCH})
     ))`,
    [campaignId, zones, outcome, reason],
  );
}
