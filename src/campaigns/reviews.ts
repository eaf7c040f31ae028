import { type Db, oneRow, rows, tenantsIn, type Tx } from '../platform/db';
import { announceEnd, announceWait } from './announcements';
import type { Channel } from './steps';
import type { Campaign, CampaignState } from './store';
import { isFleeting, type Wait } from './waits';

// When the scheduler next looks at each campaign, and what it found the last time.

/** Call it in the transaction of whatever may change who a campaign contacts next. It waits for no lock. */
export async function requestReviews(db: Db, campaignIds: string[]): Promise<void> {
  await rows(
    db,
    'INSERT INTO campaign_reviews SELECT id, tenant_id, now() FROM campaigns WHERE id = ANY ($1)',
    [campaignIds],
  );
}

/** For a change to a tenant's funds, state, rates or numbers. Campaigns that wait for a time are left alone. */
export async function requestTenantReviews(db: Db, tenantId: string): Promise<void> {
  await rows(
    db,
    `INSERT INTO campaign_reviews SELECT id, tenant_id, now() FROM campaigns
     WHERE state IN ('scheduled', 'running', 'waiting') AND tenant_id = $1 AND coalesce(waiting_until <= now(), true)`,
    [tenantId],
  );
}

/** For a circuit breaker that has been reset. */
export async function requestReviewsOfHeld(db: Db, cause: Wait['for']): Promise<void> {
  await rows(
    db,
    `INSERT INTO campaign_reviews SELECT id, tenant_id, now() FROM campaigns
     WHERE state IN ('running', 'waiting') AND NOT ready_to_call AND (waiting_for = $1 OR (waiting_for IS NULL AND NOT single))`,
    [cause],
  );
}

/** For a sending number that may text again. A sequence may be waiting for it while it reports another wait. */
export async function requestReviewsOfSender(db: Db, phone: string): Promise<void> {
  await rows(
    db,
    `INSERT INTO campaign_reviews SELECT id, tenant_id, now() FROM campaigns
     WHERE state IN ('running', 'waiting') AND NOT ready_to_text AND definition -> 'from' ? $1`,
    [phone],
  );
}

export interface Agenda {
  /** A few campaigns of each tenant, so that one tenant's thousands hold up no other. */
  due: string[];
  nextDueAt: Date | null;
  anyReady: boolean;
}

const REVIEWS_PER_TENANT = 50;

export function readAgenda(db: Db, now: number): Promise<Agenda> {
  return oneRow(
    db,
    `SELECT coalesce(array_agg(DISTINCT campaign_id) FILTER (WHERE due_at <= $1), '{}') AS due,
       min(due_at) FILTER (WHERE due_at > $1) AS "nextDueAt",
       EXISTS (SELECT FROM campaigns WHERE ready_to_call AND state IN ('running', 'waiting')) AS "anyReady"
     FROM (${tenantsIn('campaign_reviews WHERE true')}) tenants, LATERAL (
       SELECT * FROM campaign_reviews WHERE tenant_id = tenant AND due_at <= $1::timestamptz + interval '1 second'
       ORDER BY due_at LIMIT ${REVIEWS_PER_TENANT}
     ) soon`,
    [new Date(now)],
  );
}

const READY_TO_TEXT = "campaigns WHERE ready_to_text AND state IN ('running', 'waiting')";
/** A tenant may have thousands of single texts in line. One turn sees only the front. */
const TEXTING_FRONT = 20;

export async function tenantsToText(db: Db): Promise<string[]> {
  return (await rows<{ tenant: string }>(db, tenantsIn(READY_TO_TEXT))).map(({ tenant }) => tenant);
}

/** The ids of a tenant's next campaigns to text: its single texts, then the urgent, then those that have waited longest. */
export async function nextToText(db: Db, tenantId: string): Promise<string[]> {
  const front = (single: boolean): string =>
    `(SELECT id FROM ${READY_TO_TEXT} AND tenant_id = $1 AND single = ${single}
      ORDER BY urgent DESC, last_texted_at NULLS FIRST, started_at LIMIT ${TEXTING_FRONT})`;
  const found = await rows<{ id: string }>(db, `${front(true)} UNION ALL ${front(false)}`, [tenantId]);
  return found.map(({ id }) => id);
}

/** The caller has locked the campaigns. */
export async function noteTexted(tx: Tx, campaignIds: string[]): Promise<void> {
  await rows(tx, 'UPDATE campaigns SET last_texted_at = clock_timestamp() WHERE id = ANY ($1)', [
    campaignIds,
  ]);
}

/** Whatever asked for these reviews has committed, so the reads that follow will see it. */
export async function beginReviews(tx: Tx, campaignIds: string[]): Promise<void> {
  await rows(tx, 'DELETE FROM campaign_reviews WHERE campaign_id = ANY ($1)', [campaignIds]);
}

/** What the scheduler has found of a campaign. */
export interface Status {
  campaign: Campaign;
  state: CampaignState;
  wait: Wait | undefined;
  ready: Record<Channel, boolean>;
  /** Nothing is left to do. */
  over?: boolean;
  admitted?: boolean;
  reviewAt?: number | undefined;
}

/** Whether its tenant and its workflow should hear of it. */
export const isNews = ({ campaign, state, wait, over }: Status): boolean =>
  over ||
  (state !== campaign.state && state === 'scheduled') ||
  ((wait?.for ?? null) !== campaign.waitingFor &&
    !(isFleeting(wait?.for) && isFleeting(campaign.waitingFor)));

function isChange({ campaign, state, wait, ready, over, admitted }: Status): boolean {
  const waitsAlike =
    (wait?.for ?? null) === campaign.waitingFor && wait?.until === campaign.waitingUntil?.getTime();
  const readyAlike = ready.call === campaign.ready.call && ready.text === campaign.ready.text;
  return over || admitted || state !== campaign.state || !waitsAlike || !readyAlike;
}

/** The caller has locked the campaigns. */
export async function recordStatuses(tx: Tx, statuses: Status[]): Promise<void> {
  const date = (time: number | undefined): Date | null => (time === undefined ? null : new Date(time));
  const now = new Date();
  const given = statuses.flatMap((status) => {
    const { campaign, state, wait, ready, over, admitted, reviewAt } = status;
    const changed = isChange(status);
    if (!changed && reviewAt === undefined) return [];
    const times = { until: date(wait?.until), review_at: date(reviewAt), ended_at: over ? now : null };
    return {
      id: campaign.id,
      tenant: campaign.tenantId,
      changed,
      state,
      wait: wait?.for,
      ...ready,
      admitted,
      ...times,
    };
  });
  if (given.length === 0) return;
  await rows(
    tx,
    `WITH given AS (
       SELECT * FROM json_to_recordset($1) AS given (id text, tenant text, changed boolean, state text, wait text, call boolean,
         text boolean, admitted boolean, until timestamptz, review_at timestamptz, ended_at timestamptz)
     ), reviews AS (INSERT INTO campaign_reviews SELECT id, tenant, review_at FROM given WHERE review_at IS NOT NULL)
     UPDATE campaigns SET state = given.state, waiting_for = wait, waiting_until = until, ready_to_call = call,
       ready_to_text = text, finished_at = ended_at,
       last_admitted_at = CASE WHEN admitted THEN clock_timestamp() ELSE last_admitted_at END
     FROM given WHERE changed AND campaigns.id = given.id AND campaigns.id = ANY ($2)`,
    [JSON.stringify(given), given.map(({ id }) => id)],
  );

  for (const { campaign, state, wait, over } of statuses.filter(isNews)) {
    if (over) await announceEnd(tx, campaign, state === 'cancelled' ? state : 'finished', now);
    else if (state === 'waiting' && wait && !isFleeting(wait.for)) await announceWait(tx, campaign, wait);
  }
}
