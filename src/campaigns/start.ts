import { lock, rows, type Tx } from '../platform/db';
import { Refusal } from '../platform/errors';
import type { Settings } from '../platform/settings';
import { noteCallerIds } from '../tenants/caller-ids';
import { forecastOf, obstacleTo } from './forecast';
import { requestReviews } from './reviews';
import type { Count } from './row-changes';
import { scheduleOf } from './schedule';
import { stepsOf } from './steps';
import { type Campaign, findStarted, isOver } from './store';

// The steps of a start that campaigns and single calls share.

export interface Start {
  id: string;
  /** All but 'started' give the id of an earlier campaign with the same identity. */
  result: 'started' | 'resumed' | 'updated' | 'already_finished';
  /** The fields of a resumed campaign that the draft has changed. */
  changed?: string[];
  /** How many of its rows the draft has changed. */
  counts?: Record<Count, number> | undefined;
}

export const startedBefore = (campaign: Campaign): Start => ({
  id: campaign.id,
  result: isOver(campaign) ? 'already_finished' : 'resumed',
});

/** Keeps others from starting a campaign with this identity, and gives the latest that was started with it. */
export async function lockIdentity(tx: Tx, identity: string): Promise<Campaign | undefined> {
  await lock(tx, `identity:${identity}`);
  return findStarted(tx, identity);
}

/** The caller has locked the draft and its identity. Unless forced, one that cannot finish by its end is refused. */
export async function launchDraft(
  tx: Tx,
  settings: Settings,
  draft: Campaign,
  force = false,
): Promise<Start> {
  const campaign = { ...draft, ...scheduleOf(draft.definition, Date.now()) };
  if (!force) await checkEnd(tx, settings, campaign);
  await noteCallerIds(tx, draft.tenantId, draft.definition.from);
  await rows(
    tx,
    `UPDATE campaigns SET state = 'running', started_at = now(), start_at = $2, end_at = $3 WHERE id = $1`,
    [draft.id, campaign.startAt, campaign.endAt],
  );
  await queueTimedRows(tx, draft);
  await requestReviews(tx, [draft.id]);
  return { id: draft.id, result: 'started' };
}

/** Rows that have a time of their own go by that, and not in the file's order. */
async function queueTimedRows(tx: Tx, { id, definition }: Campaign): Promise<void> {
  if (!definition.send_at) return;
  await rows(
    tx,
    `UPDATE contacts SET state = 'later', due_at = send_at, channel = $2 WHERE campaign_id = $1 AND state = 'new'`,
    [id, stepsOf(definition)[0]?.do ?? 'call'],
  );
}

export async function checkEnd(tx: Tx, settings: Settings, campaign: Campaign): Promise<void> {
  const obstacle = campaign.endAt && obstacleTo(campaign, await forecastOf(tx, settings, campaign));
  if (obstacle) throw new Refusal(obstacle);
}
