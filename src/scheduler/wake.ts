import { requestTenantReviews } from '../campaigns/reviews';
import type { Context } from '../context';

/** Has the scheduler look again at a tenant's campaigns, after a change to its funds, state, rates or numbers. */
export async function wakeTenant({ db, notices }: Context, tenantId: string): Promise<void> {
  await requestTenantReviews(db, tenantId);
  notices.publish();
}
