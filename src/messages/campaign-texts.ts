import { holdForTexts } from '../ledger/text-holds';
import { asJson, type Db, rows, type Tx } from '../platform/db';
import { isNumbersFault, type TextCause } from './causes';
import { OUTGOING_TEXT, type OutgoingText } from './outgoing';

// A campaign's text has no row until its turn comes. It is then either being sent or withheld, and never queued.

export type NewText = Pick<OutgoingText, 'key' | 'from' | 'to' | 'text' | 'parts'> & {
  line: number;
  step: number;
} & (
    | { state: 'sending'; asks: boolean; reference: string; perPart: number; hold: number }
    | { state: 'withheld'; cause: TextCause; reason: string }
  );

/**
 * Returns the texts that were written. A key that was withheld before has reached nobody, and is used again. The caller
 * has locked the tenant's funds.
 */
export async function insertTexts(
  tx: Tx,
  campaign: { id: string; tenantId: string },
  texts: NewText[],
  /** For texts that went earlier, and are only being put on record. */
  sentAt?: Date,
): Promise<OutgoingText[]> {
  if (texts.length === 0) return [];
  const written = await rows<OutgoingText>(
    tx,
    `INSERT INTO outgoing_texts AS kept (tenant_id, campaign_id, kind, queued_at, due_at, sent_at, awaited, key, line, step,
       from_phone, to_phone, text, parts, state, cause, reason, reference, asks, per_part, hold)
     SELECT $1, $2, 'campaign', coalesce($5, clock_timestamp()), $4, CASE WHEN state = 'sending' THEN $4::timestamptz END, state = 'sending', key, line, step,
       "from", "to", text, parts, state, cause, reason, reference, asks IS TRUE, coalesce("perPart", 0), coalesce(hold, 0)
     FROM json_to_recordset($3) AS given (key text, line integer, step integer, "from" text, "to" text, text text, parts integer,
       state text, cause text, reason text, reference text, asks boolean, "perPart" bigint, hold bigint)
     ON CONFLICT (key) DO UPDATE SET queued_at = excluded.queued_at, due_at = $4, carrier_cost = NULL,
       (sent_at, awaited, from_phone, to_phone, text, parts, state, cause, reason, reference, asks, per_part, hold) =
       (excluded.sent_at, excluded.awaited, excluded.from_phone, excluded.to_phone, excluded.text, excluded.parts, excluded.state,
        excluded.cause, excluded.reason, excluded.reference, excluded.asks, excluded.per_part, excluded.hold)
     WHERE kept.state = 'withheld'
     RETURNING ${OUTGOING_TEXT}`,
    [campaign.tenantId, campaign.id, asJson(texts), sentAt ?? new Date(), sentAt],
  );
  await holdForTexts(tx, campaign.tenantId, written);
  return written;
}

/** What a tenant's earlier campaigns and single texts have shown of a phone. */
export interface Acquaintance {
  /** The number that last texted it. */
  sender: string;
  /** It has had a text, and so has been told how to stop them. */
  texted: boolean;
  takesNoTexts: boolean;
}

/** A landline's number may be moved to a mobile, so it is tried again after this long. */
const REMEMBERED_DAYS = 90;

/** By phone, for those that have been texted. */
export async function acquaintancesOf(
  db: Db,
  tenantId: string,
  phones: string[],
): Promise<Map<string, Acquaintance>> {
  const earlier = "FROM outgoing_texts WHERE to_phone = phone AND tenant_id || '' = $1 AND kind = 'campaign'";
  const found = await rows<Acquaintance & { phone: string; cause: TextCause | null }>(
    db,
    `SELECT phone, latest.*, (SELECT true ${earlier} AND state || '' IN ('sent', 'delivered', 'unconfirmed') LIMIT 1) IS TRUE AS texted
     FROM unnest($2::text[]) AS phone, LATERAL (
       SELECT from_phone AS sender, CASE WHEN queued_at > now() - interval '${REMEMBERED_DAYS} days' THEN cause END AS cause
       ${earlier} AND state <> 'withheld' ORDER BY queued_at DESC LIMIT 1
     ) latest`,
    [tenantId, phones],
  );
  return new Map(
    found.map(({ phone, sender, texted, cause }) => [
      phone,
      { sender, texted, takesNoTexts: isNumbersFault(cause) },
    ]),
  );
}

/** How many texts the contacts of these campaigns are waiting for, for those that have any. */
export async function textsUnderWay(db: Db, campaignIds: string[]): Promise<Map<string, number>> {
  const found = await rows<{ id: string; texts: number }>(
    db,
    'SELECT campaign_id AS id, count(*) AS texts FROM outgoing_texts WHERE awaited AND campaign_id = ANY ($1) GROUP BY 1',
    [campaignIds],
  );
  return new Map(found.map(({ id, texts }) => [id, texts]));
}

/** The causes of a campaign's latest texts up to this one, of those that were sent since a time and have been reported on. */
export async function latestTextCauses(
  db: Db,
  { id, tenantId, campaignId }: OutgoingText,
  since: Date,
  limit: number,
): Promise<(TextCause | null)[]> {
  const found = await rows<{ cause: TextCause | null }>(
    db,
    `SELECT cause FROM (SELECT * FROM outgoing_texts WHERE tenant_id = $2 AND id <= $1 ORDER BY id DESC LIMIT 100 * $5::integer) recent
     WHERE campaign_id = $3 AND NOT awaited AND sent_at > $4 LIMIT $5`,
    [id, tenantId, campaignId, since, limit],
  );
  return found.map(({ cause }) => cause);
}
