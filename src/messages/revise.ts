import type { Pool } from 'pg';
import { rows, transaction } from '../platform/db';
import { learnFrom } from './held-senders';
import { OUTGOING_TEXT, type OutgoingText, saveTexts } from './outgoing';
import { settleTexts } from './text-charges';

export type TextId = Pick<OutgoingText, 'id' | 'tenantId'>;

/** Changes texts that have been sent, and brings the ledger and the held numbers into line: one transaction a tenant. */
export async function reviseTexts(
  db: Pool,
  texts: TextId[],
  change: (text: OutgoingText) => OutgoingText = (text) => text,
): Promise<void> {
  for (const tenantId of new Set(texts.map((text) => text.tenantId))) {
    const ids = texts.filter((text) => text.tenantId === tenantId).map(({ id }) => id);
    await transaction(db, async (tx) => {
      const locked = await rows<OutgoingText>(
        tx,
        `SELECT ${OUTGOING_TEXT} FROM outgoing_texts WHERE id = ANY ($1) AND state <> 'queued' ORDER BY id FOR UPDATE`,
        [ids],
      );
      const changed = locked.map(change);
      await learnFrom(tx, tenantId, changed);
      await saveTexts(tx, await settleTexts(tx, tenantId, changed));
    });
  }
}
