import { probePauseMs, scheduleProbe } from '../../calls/circuit-breaker';
import type { Context } from '../../context';
import { lock, oneRow, rows, transaction, type Tx } from '../../platform/db';
import type { Settings } from '../../platform/settings';
import { getTenant } from '../../tenants/tenants';
import { nextWindow } from '../../permission/hours';
import { recheckAt, waitsInLine } from '../../campaigns/single-waits';
import { type Campaign, type CampaignState, getCampaign } from '../../campaigns/store';
import type { Wait } from '../../campaigns/waits';
import { closeQueue, type Queue, readQueues } from './queue';
import { roomFor } from './room';
import { startCalls } from './start-calls';

export interface Admission {
  callIds: string[];
  state: CampaignState;
  /** Undefined when there may be more to do at once. */
  wait?: Wait | undefined;
  /** Nothing is left to do, ever. */
  over?: boolean;
  /** A channel is free, and is this other campaign's to take. */
  nextUp?: string | undefined;
}

type Turn = Omit<Admission, 'state'> & { live?: number };

export const ADMISSION_LOCK = 'admission';
const WANT_LEASE_SECS = 4;

/** The one place that decides who is called. One transaction, under one lock for the whole account. */
export async function admit({ db, settings }: Context, campaignId: string): Promise<Admission> {
  return transaction(db, async (tx) => {
    await lock(tx, ADMISSION_LOCK);
    const campaign = await getCampaign(tx, campaignId, { locked: true });
    const { state } = campaign;
    if (campaign.finishedAt || state === 'draft') return { callIds: [], state, over: true };
    const now = Date.now();
    const ended = state === 'cancelled' || now >= (campaign.endAt?.getTime() ?? Infinity);
    if (state === 'paused' && !ended)
      return { callIds: [], state, wait: { for: 'resume', until: campaign.endAt?.getTime() } };

    const { live, ...turn } = await decideTurn(tx, campaign, settings, now);
    return { ...turn, state: await recordTurn(tx, campaign, { ...turn, live }) };
  });
}

async function decideTurn(tx: Tx, campaign: Campaign, settings: Settings, now: number): Promise<Turn> {
  const queues = (await readQueues(tx, campaign)).map((queue) => ({
    ...queue,
    ...prospectOf(campaign, queue, now),
  }));
  if (queues.length === 0) return windUp(tx, campaign, now);
  const hopeless = queues.find(({ never }) => never);
  if (hopeless?.never) {
    await closeQueue(
      tx,
      campaign.id,
      hopeless.zones,
      campaign.state === 'cancelled' ? 'cancelled' : 'expired',
      hopeless.never,
    );
    return { callIds: [] };
  }

  const open = queues.filter(({ opensAt }) => opensAt <= now);
  if (open.length === 0) {
    const first = queues.reduce((a, b) => (b.opensAt < a.opensAt ? b : a));
    const cause =
      (campaign.startAt?.getTime() ?? 0) > now
        ? 'start'
        : first.opensAt > first.dueAt
          ? 'calling_hours'
          : 'retry';
    return { callIds: [], wait: { for: cause, until: first.opensAt } };
  }
  if ((await getTenant(tx, campaign.tenantId)).state !== 'active')
    return { callIds: [], wait: { for: 'tenant' } };

  const room = await roomFor(tx, campaign, settings, now);
  const { size, gate, live } = room;
  const full: Wait =
    room.limit === 'channels'
      ? { for: 'channels' }
      : { for: room.limit === 'gate' && gate ? gate.cause : 'pace', until: room.until };
  if (size === 0) return { callIds: [], live, wait: full, nextUp: room.nextUp };

  const closesAt = new Map(open.map((queue) => [queue.zones, queue.closesAt]));
  const { callIds, passedOver, short } = await startCalls(
    tx,
    campaign,
    { closesAt, size, probe: gate !== undefined, now },
    settings,
  );
  if (gate && callIds.length > 0)
    await scheduleProbe(tx, new Date(now + probePauseMs(gate.cause, settings.timing)));
  if (short) return { callIds, live, wait: { for: short } };
  if (callIds.length === size) return { callIds, live, wait: gate ? undefined : full };
  // With no progress at all, a settlement has the due contacts locked.
  return {
    callIds,
    live,
    wait: callIds.length + passedOver > 0 ? undefined : { for: 'pace', until: now + 20 },
  };
}

interface Prospect {
  opensAt: number;
  closesAt: number;
  /** Why nobody in the queue can be called any more. */
  never?: string;
}

function prospectOf(
  { state, definition, startAt, endAt }: Campaign,
  { zones, dueAt }: Queue,
  now: number,
): Prospect {
  const never = (reason: string): Prospect => ({ opensAt: Infinity, closesAt: Infinity, never: reason });
  if (state === 'cancelled') return never('the campaign was cancelled');
  const window = nextWindow(
    definition.urgent ? 'any' : definition.calling_hours,
    zones,
    Math.max(now, dueAt, startAt?.getTime() ?? 0),
  );
  if (!window) return never('calling hours are never open in every time zone that this number may be in');
  const end = endAt?.getTime() ?? Infinity;
  return window.opensAt < end
    ? { ...window, closesAt: Math.min(window.closesAt, end) }
    : never('the campaign ends before it can be called');
}

/** No contact waits. The campaign is over once its calls have ended and their missing events have had time to come. */
async function windUp(tx: Tx, campaign: Campaign, now: number): Promise<Turn> {
  const left = await oneRow<{ live: number; provisionalUntil: Date | null; reopened: boolean }>(
    tx,
    `SELECT (SELECT count(*) FROM calls WHERE campaign_id = $1 AND settled_at IS NULL) AS live,
       (SELECT max(doubt_until) FILTER (WHERE campaign_id = $1) FROM calls WHERE doubt_until > $2) AS "provisionalUntil",
       (SELECT true FROM contacts WHERE campaign_id = $1 AND state = 'later' ORDER BY zones, due_at LIMIT 1) AS reopened`,
    [campaign.id, new Date(now)],
  );
  if (left.reopened) return { callIds: [] };
  if (left.live > 0) return { callIds: [], live: left.live, wait: { for: 'calls' } };
  if (left.provisionalUntil)
    return { callIds: [], live: 0, wait: { for: 'late_events', until: left.provisionalUntil.getTime() } };
  return { callIds: [], live: 0, over: true };
}

async function recordTurn(
  tx: Tx,
  campaign: Campaign,
  { callIds, wait, over, live }: Turn,
): Promise<CampaignState> {
  const held =
    wait && wait.for !== 'pace' && callIds.length === 0 && !(live ?? (await hasLiveCalls(tx, campaign.id)))
      ? wait
      : undefined;
  const dialing = held
    ? held.for === 'start'
      ? 'scheduled'
      : 'waiting'
    : campaign.state === 'paused'
      ? 'paused'
      : 'running';
  const state = campaign.state === 'cancelled' ? 'cancelled' : over ? 'finished' : dialing;
  await rows(
    tx,
    `UPDATE campaigns SET state = $2, waiting_for = $3, waiting_until = $4,
       wants_channels_until = CASE WHEN $5 THEN now() + interval '${WANT_LEASE_SECS} seconds' END,
       last_admitted_at = CASE WHEN $6 THEN clock_timestamp() ELSE last_admitted_at END,
       finished_at = CASE WHEN $7 THEN now() END, recheck_at = $8, held = $9
     WHERE id = $1`,
    [
      campaign.id,
      state,
      held?.for,
      held?.until ? new Date(held.until) : null,
      wait?.for === 'channels' || (!over && keepsItsClaim(campaign, wait)),
      callIds.length > 0,
      over ?? false,
      ...(campaign.single && held ? [recheckAt(held, Date.now()), waitsInLine(held)] : [null, false]),
    ],
  );
  return state;
}

/** An urgent campaign gives no channel away between two turns, or while it waits for the account's dial rate. */
function keepsItsClaim({ definition, dialsPerSecond }: Campaign, wait: Wait | undefined): boolean {
  return definition.urgent && (!wait || (wait.for === 'pace' && !dialsPerSecond));
}

async function hasLiveCalls(tx: Tx, campaignId: string): Promise<boolean> {
  return (
    (
      await rows(tx, 'SELECT 1 FROM calls WHERE campaign_id = $1 AND settled_at IS NULL LIMIT 1', [
        campaignId,
      ])
    ).length > 0
  );
}
