import type { Context } from '../context';
import { asJson, firstRow, lock, rows, transaction } from '../platform/db';
import { Refusal } from '../platform/errors';
import { randomId } from '../platform/ids';
import { promptly } from '../platform/temporal';
import { campaignWorkflowId, taskQueueOf, WAKE_SIGNAL } from '../platform/workflow-names';
import { checkCallerIds, getTenant } from '../tenants/tenants';
import { reservedChannels } from './call-definition';
import type { Definition } from './definition';
import { type Campaign, type CampaignState, getCampaign, SELECT_CAMPAIGNS } from './store';

/** A campaign begins as a draft: it gets its contacts, and is then started. */
export async function createDraft(
  { db, settings }: Context,
  tenantId: string,
  definition: Definition,
): Promise<string> {
  const tenant = await getTenant(db, tenantId);
  await checkCallerIds(db, tenantId, definition.from);
  const channels = Math.min(
    settings.RINGTRUE_MAX_CHANNELS,
    tenant.maxChannels ?? Infinity,
    definition.max_channels ?? Infinity,
  );
  if (reservedChannels(definition) >= channels) {
    throw new Refusal(
      `max_transfers: reserving ${definition.max_transfers} of ${channels} channels leaves none to dial with.`,
    );
  }
  const id = randomId();
  const { name, max_channels, dials_per_second, start_at, end_at } = definition;
  await rows(
    db,
    `INSERT INTO campaigns (id, tenant_id, name, definition, max_channels, dials_per_second, start_at, end_at)
     VALUES ($1, $2, $3::jsonb ->> 0, $4, $5, $6, $7, $8)`,
    [id, tenantId, asJson([name]), asJson(definition), max_channels, dials_per_second, start_at, end_at],
  );
  return id;
}

export interface Start {
  id: string;
  /** 'resumed' and 'already_finished' give the id of an earlier campaign with the same identity. */
  result: 'started' | 'resumed' | 'already_finished';
}

/** Starts a draft, unless the same campaign has been started before: then nobody is rung twice. */
export async function startCampaign(context: Context, id: string, { again = false } = {}): Promise<Start> {
  const start = await transaction(context.db, async (tx): Promise<Start> => {
    const draft = await getCampaign(tx, id, { locked: true });
    if (draft.state !== 'draft') return { id, result: draft.finishedAt ? 'already_finished' : 'resumed' };
    if (!draft.identity)
      throw new Refusal('This campaign has no complete contact list. Upload one first.', 'conflict');
    await lock(tx, `identity:${draft.identity}`);
    const earlier = await firstRow<Campaign>(
      tx,
      `${SELECT_CAMPAIGNS} WHERE identity = $1 AND state <> 'draft' ORDER BY started_at DESC LIMIT 1`,
      [draft.identity],
    );
    const over = earlier?.state === 'finished' || earlier?.state === 'cancelled';
    if (!earlier || (over && again)) {
      await rows(tx, `UPDATE campaigns SET state = 'running', started_at = now() WHERE id = $1`, [id]);
      return { id, result: 'started' };
    }
    await rows(
      tx,
      'WITH dropped AS (DELETE FROM contacts WHERE campaign_id = $1) DELETE FROM campaigns WHERE id = $1',
      [id],
    );
    return { id: earlier.id, result: over ? 'already_finished' : 'resumed' };
  });
  if (start.result !== 'already_finished') await wakeCampaign(context, start.id);
  return start;
}

export type Change = 'pause' | 'resume' | 'cancel';

const ACTIVE: CampaignState[] = ['scheduled', 'running', 'waiting'];
const CHANGES: Record<Change, { from: CampaignState[]; to: CampaignState; already: CampaignState[] }> = {
  pause: { from: ACTIVE, to: 'paused', already: ['paused'] },
  resume: { from: ['paused'], to: 'running', already: ACTIVE },
  cancel: { from: [...ACTIVE, 'paused'], to: 'cancelled', already: ['cancelled'] },
};

/** Takes effect with its commit, whatever the workflow is doing. Calls that are up go on to their end. */
export async function changeCampaign(context: Context, id: string, change: Change): Promise<void> {
  const { from, to, already } = CHANGES[change];
  await transaction(context.db, async (tx) => {
    const { state } = await getCampaign(tx, id, { locked: true });
    if (already.includes(state)) return;
    if (!from.includes(state))
      throw new Refusal(
        `Cannot ${change} this campaign: it is ${state === 'draft' ? 'a draft' : state}.`,
        'conflict',
      );
    await rows(
      tx,
      'UPDATE campaigns SET state = $2, waiting_for = NULL, waiting_until = NULL WHERE id = $1',
      [id, to],
    );
  });
  context.notices.publish();
}

/** Has a campaign look at Postgres again, starting its workflow if need be. If Temporal is away, reconciliation does it later. */
export async function wakeCampaign(
  { temporal, installation, log }: Context,
  campaignId: string,
): Promise<void> {
  await promptly(temporal, () =>
    temporal.workflow.signalWithStart('campaign', {
      workflowId: campaignWorkflowId(campaignId),
      taskQueue: taskQueueOf(installation),
      args: [{ campaignId }],
      signal: WAKE_SIGNAL,
      workflowTaskTimeout: '2s',
    }),
  ).catch((err: unknown) => log.warn({ err, campaignId }, 'a campaign could not be woken'));
}
