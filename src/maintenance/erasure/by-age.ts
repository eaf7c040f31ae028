import { findOldCalls, forgetCallHashes } from '../../calls/erase';
import { takeOldRows } from '../../campaigns/erase';
import type { Context } from '../../context';
import { findOldTexts } from '../../messages/erase';
import { eraseOldDeliveries } from '../../notifications/erase';
import { eraseOldActions } from '../../operations/erase';
import { pruneIdempotencyKeys } from '../../operations/idempotency';
import { transaction } from '../../platform/db';
import { retentionPeriods } from '../../tenants/tenants';
import { eraseRecords, recordsOf } from './records';

const BATCH = 500;
const DAY_MS = 86_400_000;

/** Takes one batch from each tenant that has a retention period. */
export async function applyRetention(context: Context): Promise<'more' | undefined> {
  await forgetCallHashes(context.db);
  await pruneIdempotencyKeys(context.db);
  let more = false;
  for (const { id, days } of await retentionPeriods(context.db))
    if (await eraseSomeBefore(context, id, new Date(Date.now() - days * DAY_MS))) more = true;
  return more ? 'more' : undefined;
}

/** A campaign's rows, calls and texts count from its end, since it needs them until then. Returns false once nothing is left. */
export async function eraseSomeBefore(context: Context, tenantId: string, before: Date): Promise<boolean> {
  const ofCampaigns = await transaction(context.db, async (tx) => {
    const contacts = await takeOldRows(tx, tenantId, before, BATCH);
    if (contacts) await eraseRecords(context, tx, await recordsOf(tx, contacts));
    return contacts !== undefined;
  });
  const others = await transaction(context.db, async (tx) => {
    const calls = await findOldCalls(tx, tenantId, before, BATCH);
    const { sent, received } = await findOldTexts(tx, tenantId, before, BATCH);
    const found = calls.length + sent.length + received.length;
    if (found > 0) await eraseRecords(context, tx, { contacts: [], calls, sent, received });
    const deliveries = await eraseOldDeliveries(tx, tenantId, before, BATCH);
    return found + deliveries.length + (await eraseOldActions(tx, tenantId, before, BATCH)).length;
  });
  return ofCampaigns || others > 0;
}
