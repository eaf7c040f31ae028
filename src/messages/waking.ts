import type { Context } from '../context';
import { type Batcher, batcher } from '../platform/batch';
import { rows, tenantsIn } from '../platform/db';
import { pause } from '../platform/loop';
import { withSearchAttributes } from '../platform/search-attributes';
import { inboxWorkflowId, taskQueueOf, WAKE_SIGNAL } from '../platform/workflow-names';

/** The least time between one process's signals to one inbox. A flood then costs Temporal no more than a trickle. */
const SIGNAL_GAP_MS = 200;
const IDLE_SECS = 10;

const wakers = new WeakMap<Context, Map<string, Batcher<null, never>>>();

/** Signals each tenant's inbox workflow, and starts it if it is not running. */
export async function wakeInboxes(context: Context, tenantIds: string[]): Promise<void> {
  await Promise.all([...new Set(tenantIds)].map((tenantId) => wakerOf(context, tenantId).add(null)));
}

function wakerOf(context: Context, tenantId: string): Batcher<null, never> {
  const byTenant = wakers.get(context) ?? new Map<string, Batcher<null, never>>();
  const waker =
    byTenant.get(tenantId) ??
    batcher<null, never>(Infinity, async () => {
      await Promise.all([signalInbox(context, tenantId), pause(SIGNAL_GAP_MS)]);
      return [];
    });
  wakers.set(context, byTenant.set(tenantId, waker));
  return waker;
}

async function signalInbox({ temporal, installation, settings }: Context, tenantId: string): Promise<void> {
  await withSearchAttributes(temporal, { tenantId }, (typedSearchAttributes) =>
    temporal.workflow.signalWithStart('inbox', {
      workflowId: inboxWorkflowId(installation, tenantId),
      taskQueue: taskQueueOf(installation),
      args: [{ tenantId, idleMs: IDLE_SECS * settings.timing.carrierSecondMs }],
      signal: WAKE_SIGNAL,
      workflowTaskTimeout: '2s',
      staticSummary: `The inbound texts of tenant ${tenantId}`,
      typedSearchAttributes,
    }),
  );
}

/** Wakes the inboxes whose signal was lost or never sent: Temporal was away or came back empty, or the text was recovered. */
export async function wakeNeglectedInboxes(context: Context): Promise<void> {
  const neglected = await rows<{ tenant: string }>(
    context.db,
    `${tenantsIn('messages WHERE handled_at IS NULL')}
     AND (SELECT stored_at FROM messages WHERE tenant_id = tenant AND handled_at IS NULL ORDER BY seq LIMIT 1)
       < now() - interval '1 second'`,
  );
  await wakeInboxes(
    context,
    neglected.map(({ tenant }) => tenant),
  );
}
