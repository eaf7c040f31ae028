import { type AlertKind, raiseAlert } from '../platform/alerts';
import type { Context } from '../context';
import { asJson, type Db, rows } from '../platform/db';

export const REPAIR_KINDS = [
  'orphan',
  'ghost',
  'foreign_call',
  'lost_event',
  'unforwarded_events',
  'redis_stale',
  'redis_missing',
  'stray_hold',
  'call_restarted',
  'call_terminated',
  'campaign_restarted',
  'campaign_terminated',
] as const;
export type RepairKind = (typeof REPAIR_KINDS)[number];

/** The kinds that an operator is told of. One alert stands for all of a kind, until none has been found for a while. */
const ALERTING: Record<RepairKind & AlertKind, string> = {
  orphan: 'A call had ended at Telnyx with no hangup webhook, and was settled. Webhooks are late or lost.',
  ghost: 'A call of ours was up at Telnyx but no longer tracked here, and was hung up.',
  foreign_call: 'A call on our Telnyx connection was not made by this installation. It was left alone.',
  campaign_terminated: "A campaign's workflow was terminated, so the campaign was paused.",
};

export interface Repair {
  kind: RepairKind;
  subject: string;
  callId?: string | null;
  evidence: object;
}

/** Returns how many of them were new. */
export async function recordRepairs({ db, log }: Context, repairs: Repair[]): Promise<number> {
  if (repairs.length === 0) return 0;
  const fresh = await rows<Pick<Repair, 'kind' | 'subject' | 'callId'>>(
    db,
    `INSERT INTO repairs (kind, subject, call_id, evidence)
     SELECT * FROM json_to_recordset($1) AS repair (kind text, subject text, "callId" text, evidence jsonb) ORDER BY 1, 2
     ON CONFLICT DO NOTHING RETURNING kind, subject, call_id AS "callId"`,
    [asJson(repairs)],
  );
  for (const repair of fresh) log.info(repair, 'repaired');
  for (const kind of Object.keys(ALERTING) as (keyof typeof ALERTING)[]) {
    if (fresh.some((repair) => repair.kind === kind))
      await raiseAlert(db, {
        kind,
        subject: 'repairs',
        message: `${ALERTING[kind]} See "ringtrue repairs".`,
      });
  }
  return fresh.length;
}

/** Repairs that come with the traffic. The rare kinds are kept. */
const ROUTINE: RepairKind[] = [
  'lost_event',
  'foreign_call',
  'unforwarded_events',
  'redis_stale',
  'redis_missing',
];

export function pruneRepairs(db: Db, before: Date, most: number): Promise<unknown[]> {
  return rows(
    db,
    'DELETE FROM repairs WHERE id = ANY (ARRAY(SELECT id FROM repairs WHERE repaired_at < $1 AND kind = ANY ($3) LIMIT $2)) RETURNING 1',
    [before, most, ROUTINE],
  );
}
