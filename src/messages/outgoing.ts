import { asJson, type Db, rows } from '../platform/db';

export const TEXT_KINDS = ['confirmation', 'reply', 'campaign'] as const;
export type TextKind = (typeof TEXT_KINDS)[number];

export interface TextToSend {
  /** A key is queued once, however often it is given. */
  key: string;
  tenantId: string;
  from: string;
  to: string;
  text: string;
  /** 'campaign' unless given. Those wait behind a tenant's answers to inbound texts. */
  kind?: TextKind;
}

/** Hands texts to the sender, which checks do-not-call, the tenant's state and its funds, and sends each at most once. */
export async function queueTexts(db: Db, texts: TextToSend[]): Promise<void> {
  if (texts.length === 0) return;
  await rows(
    db,
    `INSERT INTO outgoing_texts (key, tenant_id, kind, from_phone, to_phone, text)
     SELECT key, "tenantId", coalesce(kind, 'campaign'), "from", "to", text
     FROM json_to_recordset($1) AS given (key text, "tenantId" text, kind text, "from" text, "to" text, text text)
     ON CONFLICT (key) DO NOTHING`,
    [asJson(texts)],
  );
}
