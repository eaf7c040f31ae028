import { asJson, type Db, rows, tenantsIn, type Tx } from '../platform/db';
import type { Micros } from '../platform/money';
import type { TextCause } from './causes';

export const TEXT_KINDS = ['confirmation', 'reply', 'campaign'] as const;
export type TextKind = (typeof TEXT_KINDS)[number];

export const TEXT_STATES = [
  'queued',
  'sending',
  'unknown',
  'sent',
  'delivered',
  'unconfirmed',
  'undelivered',
  'failed',
  'blocked',
  'withheld',
] as const;
export type TextState = (typeof TEXT_STATES)[number];

export interface TextToSend {
  /** A key is queued once, however often it is given. */
  key: string;
  tenantId: string;
  from: string;
  to: string;
  text: string;
  kind: Exclude<TextKind, 'campaign'>;
}

export interface OutgoingText extends Omit<TextToSend, 'kind'> {
  kind: TextKind;
  campaignId: string | null;
  line: number | null;
  /** Its contact waits for it: it is being sent, or its report may come any moment. */
  awaited: boolean;
  id: number;
  state: TextState;
  cause: TextCause | null;
  reason: string | null;
  /** The held sending number that it waits for. */
  waitsFor: number | null;
  queuedAt: Date;
  dueAt: Date;
  sentAt: Date | null;
  /** The carrier's id for it. */
  messageId: string | null;
  /** Ours for the send, which comes back with its reports. */
  reference: string | null;
  /** The carrier's ids for the latest sends that it took and then gave back. */
  returnedAs: string[];
  parts: number;
  perPart: Micros;
  hold: Micros;
  charged: Micros;
  writtenOff: Micros;
  revision: number;
  carrierCost: Micros | null;
}

export type SendingText = OutgoingText & { reference: string; sentAt: Date };

export const isSending = (text: OutgoingText): text is SendingText => text.state === 'sending';

export const OUTGOING_TEXT = `id, key, tenant_id AS "tenantId", kind, from_phone AS "from", to_phone AS "to", text, state, reason,
  queued_at AS "queuedAt", due_at AS "dueAt", sent_at AS "sentAt", message_id AS "messageId", parts, per_part AS "perPart",
  charged, written_off AS "writtenOff", revision, carrier_cost AS "carrierCost",
  cause, waits_for AS "waitsFor", reference, returned_as AS "returnedAs", hold, campaign_id AS "campaignId", line, awaited`;

/** Hands automatic replies to the scheduler, which checks do-not-call, the tenant's state and its funds, and sends each at most once. */
export async function queueTexts(db: Db, texts: TextToSend[]): Promise<void> {
  if (texts.length === 0) return;
  await rows(
    db,
    `INSERT INTO outgoing_texts (key, tenant_id, kind, from_phone, to_phone, text)
     SELECT key, "tenantId", kind, "from", "to", text
     FROM json_to_recordset($1) AS given (key text, "tenantId" text, kind text, "from" text, "to" text, text text)
     ON CONFLICT (key) DO NOTHING`,
    [asJson(texts)],
  );
}

/** Writes back texts that the caller has locked. */
export async function saveTexts(tx: Tx, texts: OutgoingText[]): Promise<void> {
  if (texts.length === 0) return;
  await rows(
    tx,
    `UPDATE outgoing_texts SET state = t.state, reason = t.reason, due_at = "dueAt", sent_at = "sentAt",
       message_id = "messageId", parts = t.parts, per_part = "perPart", charged = t.charged, written_off = "writtenOff",
       revision = t.revision, carrier_cost = "carrierCost", cause = t.cause, waits_for = "waitsFor",
       reference = t.reference, returned_as = "returnedAs", hold = t.hold, awaited = t.awaited
     FROM json_to_recordset($1) AS t (id bigint, state text, reason text, "dueAt" timestamptz, "sentAt" timestamptz,
       "messageId" text, parts integer, "perPart" bigint, charged bigint, "writtenOff" bigint, revision integer,
       "carrierCost" bigint, cause text, "waitsFor" bigint, reference text, "returnedAs" text[], hold bigint, awaited boolean)
     WHERE outgoing_texts.id = t.id AND outgoing_texts.id = ANY ($2)`,
    [asJson(texts.map((text) => ({ ...text, text: undefined }))), texts.map(({ id }) => id)],
  );
}

export async function tenantsWithReplies(db: Db): Promise<string[]> {
  const found = await rows<{ tenant: string }>(db, tenantsIn("outgoing_texts WHERE state = 'queued'"));
  return found.map(({ tenant }) => tenant);
}
