import { ADMISSION_LOCK } from './admission/admit';
import { wakeCampaign } from '../campaigns/lifecycle';
import { hastenUnfunded } from '../campaigns/single-waits';
import type { Context } from '../context';
import { lock, rows, transaction } from '../platform/db';

/** Has a tenant's campaigns look again. Those that are running are woken too: one may be about to go to sleep. */
export async function wakeTenant(context: Context, tenantId: string): Promise<void> {
  const campaigns = await rows<{ id: string }>(
    context.db,
    `SELECT id FROM campaigns WHERE state IN ('running', 'waiting') AND tenant_id = $1 AND NOT single`,
    [tenantId],
  );
  await transaction(context.db, async (tx) => {
    await lock(tx, ADMISSION_LOCK);
    await hastenUnfunded(tx, tenantId);
  });
  context.notices.publish({ about: 'anything' });
  await Promise.all(campaigns.map(({ id }) => wakeCampaign(context, id)));
}
