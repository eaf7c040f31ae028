import type { Pool } from 'pg';
import { rows, transaction } from '../platform/db';
import { Refusal } from '../platform/errors';
import { isE164 } from '../telnyx/message-events';
import { recordOptOut } from '../permission/do-not-call';
import type { Message } from './store';

/** Takes a message off the review list. As an opt-out it counts like a STOP of the same time, so a later START stands. */
export async function reviewMessage(db: Pool, message: Message, optOut: boolean): Promise<void> {
  const { id, tenantId, from, receivedAt } = message;
  if (optOut && !isE164(from))
    throw new Refusal(`The sender "${from}" is not a phone number, so it cannot be opted out.`);
  await transaction(db, async (tx) => {
    await rows(tx, 'UPDATE messages SET reviewed_at = coalesce(reviewed_at, now()) WHERE id = $1', [id]);
    if (optOut) await recordOptOut(tx, { tenantId, phone: from, source: 'text', at: receivedAt });
  });
}
