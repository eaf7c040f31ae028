import { asJson, rows, type Tx } from '../platform/db';
import { type InboundText, isE164 } from '../telnyx/message-events';
import { recordTextedChoices } from '../permission/do-not-call';
import { tenantOfNumber } from '../tenants/caller-ids';
import { DEFAULT_TENANT } from '../tenants/tenants';
import { decideRepeats } from './review';
import { intentOf } from './wording';

/**
 * Puts texts in their tenants' inboxes and honours their STOPs and STARTs, in the commit that acknowledges them.
 * Returns the tenant of each message id that was new.
 */
export async function storeTexts(tx: Tx, given: InboundText[]): Promise<Map<string, string>> {
  if (given.length === 0) return new Map();
  const texts = given.map((text) => ({ ...text, intent: intentOf(text.text, text.answeredAs) }));
  // The default tenant may call from a number that nobody owns, so a STOP to one is a STOP to it.
  const stored = await rows<{ id: string; tenantId: string }>(
    tx,
    `INSERT INTO messages (id, tenant_id, unowned, from_phone, to_phone, text, media, parts, carrier_cost,
       carrier_replied, received_at, intent)
     SELECT id, coalesce(tenant_id, $2), tenant_id IS NULL, "from", "to", text, media, parts, cost,
       "answeredAs" IS NOT NULL, at, intent
     FROM json_to_recordset($1) AS given (id text, "from" text, "to" text, text text, media jsonb, parts integer,
       cost bigint, "answeredAs" text, at timestamptz, intent text)
     CROSS JOIN LATERAL (SELECT ${tenantOfNumber('"to"')} AS tenant_id OFFSET 0) recipient
     ORDER BY at
     ON CONFLICT (id) DO NOTHING
     RETURNING id, tenant_id AS "tenantId"`,
    [asJson(texts), DEFAULT_TENANT],
  );
  const tenants = new Map(stored.map(({ id, tenantId }) => [id, tenantId]));
  const telling = texts.flatMap((text) => {
    const tenantId = tenants.get(text.id);
    return tenantId && text.intent ? { ...text, tenantId } : [];
  });
  const optOuts = await decideRepeats(
    tx,
    telling.filter(({ intent }) => intent === 'unclear'),
  );
  await recordTextedChoices(
    tx,
    telling
      .filter(({ id, from, intent }) => isE164(from) && (intent !== 'unclear' || optOuts.has(id)))
      .map(({ tenantId, from, at, intent }) => ({ tenantId, phone: from, at, lifted: intent === 'start' })),
  );
  return tenants;
}
