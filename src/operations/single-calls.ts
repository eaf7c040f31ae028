import { stopCall } from '../calls/workflow-control';
import { changeCampaign } from '../campaigns/lifecycle';
import { listResults } from '../campaigns/results';
import { type Campaign, getCampaign, isSingleText } from '../campaigns/store';
import { WAITS } from '../campaigns/waits';
import type { Context } from '../context';
import { CALL_OUTCOMES } from '../conversation/outcomes';
import { type Db, firstRow, rows } from '../platform/db';
import { Refusal } from '../platform/errors';
import { type CallView, viewCall } from './calls';
import { waitOf } from './obstacles';
import type { Progress } from './progress';

// The id of a single call is that of its campaign. It stands for all of its attempts, and for the wait before each.

export interface SingleCallView extends CallView {
  /** Oldest first. */
  attempts: string[];
  latest: CallView | undefined;
}

export async function findSingleCall(db: Db, id: string): Promise<Campaign | undefined> {
  const found = await firstRow(db, 'SELECT FROM campaigns WHERE id = $1 AND single', [id]);
  const campaign = found ? await getCampaign(db, id) : undefined;
  return campaign && !isSingleText(campaign) ? campaign : undefined;
}

async function attemptsOf(db: Db, id: string): Promise<string[]> {
  const calls = await rows<{ id: string }>(
    db,
    'SELECT id FROM calls WHERE campaign_id = $1 ORDER BY admitted_at',
    [id],
  );
  return calls.map((call) => call.id);
}

/** It has an outcome only once nobody will be rung again. */
export async function viewSingleCall(context: Context, campaign: Campaign): Promise<SingleCallView> {
  const [row] = await listResults(context.db, campaign.id, {}, 1);
  const attempts = await attemptsOf(context.db, campaign.id);
  const latestId = attempts.at(-1);
  const latest = latestId === undefined ? undefined : await viewCall(context, latestId);
  const over = row?.state === 'done';
  return {
    ...(latest ?? undialed(campaign, row?.phone ?? '')),
    id: campaign.id,
    attempts,
    latest,
    price: row?.cost ?? 0,
    // A row can also end as expired or suppressed, which for a call is to be cancelled.
    outcome: over ? (CALL_OUTCOMES.find((outcome) => outcome === row.outcome) ?? 'cancelled') : null,
    reason: over ? row.reason : null,
    key: row?.key ?? null,
    answer: row?.answer ?? null,
    settledAt: over ? (latest?.settledAt ?? campaign.finishedAt) : null,
    progress: over ? null : (latest?.progress ?? queued(campaign, latest?.settledAt ?? campaign.createdAt)),
  };
}

const undialed = ({ id, tenantId, name, definition, createdAt }: Campaign, phone: string): CallView => ({
  ...{ id, tenantId, campaignId: id, campaignName: name, reference: definition.reference ?? null, line: 1 },
  ...{
    direction: 'outbound',
    phone,
    callerId: definition.from[0] ?? '',
    admittedAt: createdAt,
    progress: null,
  },
  ...{
    answeredAt: null,
    endedAt: null,
    settledAt: null,
    outcome: null,
    reason: null,
    key: null,
    answer: null,
    answers: {},
    lastStep: null,
  },
  ...{ talkSecs: 0, hold: 0, price: 0, carrierCost: null, revision: 0, sealed: false, placed: false },
});

function queued(campaign: Campaign, since: Date): Progress {
  const wait = waitOf(campaign);
  return {
    state: 'queued',
    since: since.getTime(),
    waitingFor: wait ? `its turn (${WAITS[wait]})` : 'its turn',
    until: campaign.waitingUntil?.getTime() ?? Date.now(),
    stuck: null,
  };
}

/** Ends the attempt that is up, if one is, and makes no other. */
export async function stopSingleCall(context: Context, id: string, reason: string): Promise<void> {
  await changeCampaign(context, id, 'cancel').catch((error: unknown) => {
    const hasFinished = error instanceof Refusal && error.kind === 'conflict';
    if (!hasFinished) throw error;
  });
  for (const callId of await attemptsOf(context.db, id)) await stopCall(context, callId, reason);
}
