import type { Context } from '../context';
import { rows, transaction } from '../platform/db';
import { because } from './causes';
import { freeSender, lockHeldSenders } from './held-senders';
import { reviseTexts, type TextId } from './revise';
import { holdsLapseBefore } from './text-charges';

const BATCH = 500;
const UNPROBED_MS = 24 * 3_600_000;

/** Closes what no reply or report will. */
export async function tidyTexts(context: Context): Promise<'more' | 'done'> {
  const batches = [await closeAbandoned(context), await settleUnreported(context)];
  await forgetIdleSenders(context);
  return batches.includes(BATCH) ? 'more' : 'done';
}

/** A text whose sender died may have gone, and Telnyx cannot tell a resend from a new one. */
async function closeAbandoned(context: Context): Promise<number> {
  const { requestMs, marginMs } = context.settings.timing;
  const before = new Date(Date.now() - requestMs - marginMs);
  const abandoned = await rows<TextId>(
    context.db,
    `SELECT id, tenant_id AS "tenantId" FROM outgoing_texts WHERE state = 'sending' AND sent_at < $1 LIMIT ${BATCH}`,
    [before],
  );
  await reviseTexts(context.db, abandoned, (text) =>
    text.state === 'sending' && text.sentAt && text.sentAt < before
      ? { ...text, ...because('no_reply'), state: 'unknown' }
      : text,
  );
  return abandoned.length;
}

async function settleUnreported({ db }: Context): Promise<number> {
  const overdue = await rows<TextId>(
    db,
    `SELECT id, tenant_id AS "tenantId" FROM outgoing_texts WHERE hold > 0 AND sent_at < $1 LIMIT ${BATCH}`,
    [holdsLapseBefore()],
  );
  await reviseTexts(db, overdue);
  return overdue.length;
}

/** A held number with no text to probe it would keep its alert for ever. If the fault is still there, its next text shows it. */
async function forgetIdleSenders({ db }: Context): Promise<void> {
  const before = new Date(Date.now() - UNPROBED_MS);
  const tenants = await rows<{ id: string }>(
    db,
    'SELECT DISTINCT tenant_id AS id FROM held_senders WHERE tried_at < $1',
    [before],
  );
  for (const { id } of tenants) {
    await transaction(db, async (tx) => {
      for (const held of await lockHeldSenders(tx, id)) if (held.triedAt < before) await freeSender(tx, held);
    });
  }
}
