import type { Entry } from '../ledger/statements';
import { type Db, rows } from '../platform/db';

/** The call or text that a ledger entry is for. */
export interface Charged {
  what: 'call' | 'sent_text' | 'received_text';
  phone: string;
  campaignId: string | null;
  campaignName: string | null;
}

const SENT_TEXT = /^text:(\d+)$/;

/** By each entry's subject. A top-up has none, and neither has a call or text that is no longer kept. */
export async function whatWasCharged(
  db: Db,
  tenantId: string,
  entries: Entry[],
): Promise<Map<string, Charged>> {
  const subjects = entries.flatMap(({ kind, subject }) =>
    kind === 'top_up' || kind === 'adjustment' ? [] : subject,
  );
  const found = await rows<Charged & { subject: string }>(
    db,
    `SELECT subject, what, phone, campaigns.id AS "campaignId", name AS "campaignName" FROM (
       SELECT id AS subject, 'call' AS what, phone, campaign_id, tenant_id FROM calls WHERE id = ANY ($2)
       UNION ALL SELECT 'text:' || id, 'sent_text', to_phone, campaign_id, tenant_id FROM outgoing_texts WHERE id = ANY ($3)
       UNION ALL SELECT id, 'received_text', from_phone, NULL, tenant_id FROM messages WHERE id = ANY ($2)
     ) charged LEFT JOIN campaigns ON campaigns.id = campaign_id COLLATE "default" AND NOT single
     WHERE charged.tenant_id = $1`,
    [tenantId, subjects, subjects.flatMap((subject) => SENT_TEXT.exec(subject)?.[1] ?? [])],
  );
  return new Map(found.map(({ subject, ...charged }) => [subject, charged]));
}
