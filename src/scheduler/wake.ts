import { requestReviewsOfSender, requestTenantReviews } from '../campaigns/reviews';
import type { Context } from '../context';

/** Has the scheduler look again at a tenant's campaigns, after a change to its funds, state, rates or numbers. */
export async function wakeTenant({ db, notices }: Context, tenantId: string): Promise<void> {
  await requestTenantReviews(db, tenantId);
  notices.publish();
}

/** The same for the campaigns that wait for a sending number's daily cap, after that has changed. */
export async function wakeTexting({ db, notices }: Context, phone: string): Promise<void> {
  await requestReviewsOfSender(db, phone);
  notices.publish();
}
