import type { Micros } from '../platform/money';
import type { Attachment } from '../telnyx/message-events';
import type { Intent } from './wording';

export const DECISIONS = ['opt_out', 'dismissed'] as const;
export type Decision = (typeof DECISIONS)[number];

/** An inbound text. */
export interface Message {
  id: string;
  seq: number;
  tenantId: string;
  /** No tenant owns or uses the number that it was sent to. */
  unowned: boolean;
  from: string;
  to: string;
  text: string;
  media: Attachment[];
  parts: number;
  carrierCost: Micros | null;
  carrierReplied: boolean;
  receivedAt: Date;
  intent: Intent | null;
  decision: Decision | null;
  reviewedAt: Date | null;
  handledAt: Date | null;
  /** The text of which it is a suspected duplicate. */
  duplicateOf: string | null;
  keyword: string | null;
  price: Micros;
}

export const MESSAGE = `id, seq, tenant_id AS "tenantId", unowned, from_phone AS "from", to_phone AS "to", text, media, parts,
  carrier_cost AS "carrierCost", carrier_replied AS "carrierReplied", received_at AS "receivedAt", intent, decision,
  reviewed_at AS "reviewedAt", handled_at AS "handledAt", twin_of AS "duplicateOf", keyword, price`;
