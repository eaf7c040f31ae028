import { detachCalls } from '../../calls/erase';
import { deleteRows, dropCampaign, markErased, rowsAfter } from '../../campaigns/erase';
import { type Campaign, getCampaign } from '../../campaigns/store';
import { totalsOf } from '../../campaigns/totals';
import type { Context } from '../../context';
import { dropAccount } from '../../ledger/manage';
import { lockFunds } from '../../ledger/postings';
import { detachTexts, dropKeywords } from '../../messages/erase';
import { removeEndpoint } from '../../notifications/endpoints';
import { eraseDeliveries } from '../../notifications/erase';
import { dropDoNotCallList } from '../../permission/erase';
import { type Db, firstRow, oneRow, rows, transaction, type Tx } from '../../platform/db';
import { errorCode, Refusal } from '../../platform/errors';
import { formatUsd } from '../../platform/money';
import { closeTenant, dropTenant } from '../../tenants/changes';
import { DEFAULT_TENANT } from '../../tenants/tenants';
import { eraseSomeBefore } from './by-age';
import { eraseRecords, recordsOf } from './records';

const BATCH = 1000;
const STILL_REFERENCED = '23503';

const notOver = (): Refusal =>
  new Refusal('This campaign is not over. Wait for its end, or cancel it.', 'conflict');

/** Its calls and texts stay as erased records of what was charged. A batch at a time, so it can be carried on after a crash. */
export async function deleteCampaign(
  context: Context,
  campaign: Campaign,
  progress: (share: number) => void,
): Promise<void> {
  const { db } = context;
  const { id, tenantId } = campaign;
  if (!campaign.finishedAt) throw notOver();
  const heir = await firstRow<{ id: string }>(
    db,
    `SELECT id FROM campaigns WHERE source_id = $1 AND state <> 'draft' AND finished_at IS NULL`,
    [id],
  );
  if (heir)
    throw new Refusal(
      `Campaign ${heir.id} was made from this one, and is not over. Wait for its end, or cancel it.`,
      'conflict',
    );

  const all = Math.max(1, (await totalsOf(db, id)).contacts);
  let [deleted, contacts] = [0, await rowsAfter(db, id, 0, BATCH)];
  for (; contacts.length > 0; contacts = await rowsAfter(db, id, contacts.at(-1)?.line ?? 0, BATCH)) {
    progress(deleted / all);
    await transaction(db, async (tx) => {
      if (!(await markErased(tx, id, contacts.at(-1)?.line ?? 0))) throw notOver();
      await eraseRecords(context, tx, await recordsOf(tx, contacts));
      await detachCalls(tx, contacts);
      await detachTexts(tx, contacts);
      await deleteRows(tx, contacts);
    });
    deleted += contacts.length;
  }
  await transaction(db, async (tx) => {
    await eraseDeliveries(tx, { tenantId, ids: [id] });
    await dropCampaign(tx, (await getCampaign(tx, id, { locked: 'UPDATE' })).id);
  });
}

async function checkEmpty(db: Db, id: string): Promise<void> {
  const { balance, ...held } = await oneRow<Record<string, number> & { balance: number }>(
    db,
    `SELECT (SELECT balance FROM wallets WHERE tenant_id = $1),
       (SELECT count(*) FROM campaigns WHERE tenant_id = $1 AND NOT single)
         + (SELECT count(*) FROM campaign_forms WHERE tenant_id = $1 AND campaign_id IS NULL) AS "campaigns and drafts",
       (SELECT count(*) FROM campaigns WHERE tenant_id = $1 AND single AND finished_at IS NULL) AS "open single calls and texts",
       (SELECT count(*) FROM ledger_holds WHERE tenant_id = $1) + (SELECT count(*) FROM ledger_text_holds WHERE tenant_id = $1)
         + (SELECT count(*) FROM messages WHERE tenant_id = $1 AND handled_at IS NULL) AS "calls and texts yet to be charged",
       (SELECT count(*) FROM messages WHERE tenant_id = $1 AND intent = 'unclear' AND reviewed_at IS NULL) AS "texts to review",
       (SELECT count(*) FROM lists WHERE tenant_id = $1 AND name NOT LIKE '#%') AS "saved lists"`,
    [id],
  );
  const left = Object.entries(held).flatMap(([what, count]) => (count > 0 ? `${what}: ${count}` : []));
  if (balance !== 0) left.push(`balance: USD ${formatUsd(balance)}`);
  if (left.length > 0)
    throw new Refusal(
      `Tenant "${id}" is not empty (${left.join('; ')}). Delete or settle those first. An adjustment brings a balance to 0.`,
      'conflict',
    );
}

/** Erases what is left of its single calls and its texts, and frees its numbers. */
export async function deleteTenant(context: Context, id: string): Promise<void> {
  if (id === DEFAULT_TENANT) throw new Refusal('The default tenant cannot be deleted.', 'conflict');
  await checkEmpty(context.db, id);
  while (await eraseSomeBefore(context, id, new Date()));
  await transaction(context.db, async (tx) => {
    await lockFunds(tx, id);
    await checkEmpty(tx, id);
    for (const endpoint of await rows<{ id: string }>(
      tx,
      'SELECT id FROM webhook_endpoints WHERE tenant_id = $1',
      [id],
    ))
      await removeEndpoint(tx, endpoint.id);
    await dropDoNotCallList(tx, id);
    await dropKeywords(tx, id);
    await closeTenant(tx, id);
    await freeName(tx, id);
  });
}

/** Only the name of a tenant that nothing refers to can be used again. */
async function freeName(tx: Tx, id: string): Promise<void> {
  if (await firstRow(tx, 'SELECT FROM messages WHERE tenant_id = $1 LIMIT 1', [id])) return;
  await tx.query('SAVEPOINT closed');
  try {
    await dropAccount(tx, id);
    await dropTenant(tx, id);
  } catch (error) {
    if (errorCode(error) !== STILL_REFERENCED) throw error;
    await tx.query('ROLLBACK TO closed');
  }
}
