import type { Context } from '../context';
import { randomId } from '../platform/ids';
import { withSearchAttributes } from '../platform/search-attributes';
import { signalOnce } from '../platform/temporal';
import { campaignWorkflowId, taskQueueOf, WAKE_SIGNAL } from '../platform/workflow-names';
import { isNews, type Status } from './reviews';
import { getCampaign } from './store';

/** Has a campaign's workflow look at Postgres again, starting it if need be. If Temporal is away, reconciliation does it later. */
export async function wakeCampaign(
  { db, temporal, installation, log }: Context,
  campaignId: string,
): Promise<void> {
  const { tenantId, single } = await getCampaign(db, campaignId);
  // Thousands of workflows that each wait for one call would cost more than the calls.
  if (single) return;
  await withSearchAttributes(temporal, { tenantId, campaignId }, (typedSearchAttributes) =>
    temporal.workflow.signalWithStart('campaign', {
      workflowId: campaignWorkflowId(installation, campaignId),
      taskQueue: taskQueueOf(installation),
      args: [{ campaignId }],
      signal: WAKE_SIGNAL,
      workflowTaskTimeout: '2s',
      staticSummary: `A campaign of tenant ${tenantId}`,
      typedSearchAttributes,
    }),
  ).catch((err: unknown) => log.warn({ err, campaignId }, 'a campaign could not be woken'));
}

/** Starts nothing, so that reconciliation still sees a workflow that someone has terminated. A lost signal only delays the history. */
export async function tellCampaign(
  { temporal, installation, log }: Context,
  campaignId: string,
): Promise<void> {
  const workflowId = campaignWorkflowId(installation, campaignId);
  await signalOnce(temporal, { workflowId, name: WAKE_SIGNAL, requestId: randomId(), payload: null }).catch(
    (err: unknown) => log.debug({ err, campaignId }, 'a campaign was not told'),
  );
}

export function tellNews(context: Context, statuses: Status[]): void {
  for (const { campaign } of statuses.filter(isNews))
    if (!campaign.single) void tellCampaign(context, campaign.id);
}
