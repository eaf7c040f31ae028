import { type Gate, readGate } from '../../calls/gate';
import { oneRow, rows, type Tx } from '../../platform/db';
import type { Settings } from '../../platform/settings';
import { reservedChannels } from '../call-definition';
import type { Definition } from '../definition';
import type { Campaign } from '../store';
import { channelShare, type Claimant } from './sharing';

/** How many calls a campaign may start now, and what stops it from starting more. */
export type Room = { size: number; live: number; gate: Gate | undefined } & (
  { limit: 'channels' } | { limit: 'pace'; until: number } | { limit: 'gate'; until: number }
);

const MAX_BATCH = 100;
const PACE_POLL_MS = 100;
const SPREAD_OVER_POLLS = 8;
/** How far ahead of the dials admission may run, and how long a person may be kept waiting before it stops. */
const AHEAD_MS = 200;
const LAG_MS = 250;
const LAG_HORIZON_MS = 3000;

export async function roomFor(tx: Tx, campaign: Campaign, settings: Settings, now: number): Promise<Room> {
  const claimants = await readClaimants(tx);
  const gate = await readGate(tx);
  const known = { gate, live: claimants.find(({ campaignId }) => campaignId === campaign.id)?.live ?? 0 };
  if (gate && gate.nextProbeAt.getTime() > now)
    return { ...known, size: 0, limit: 'gate', until: gate.nextProbeAt.getTime() };

  const channels = channelShare(claimants, settings.RINGTRUE_MAX_CHANNELS, campaign.id, gate ? 1 : MAX_BATCH);
  if (channels === 0) return { ...known, size: 0, limit: 'channels' };
  // Each campaign that is dialing gets an equal part of a scarce dial rate.
  const dialing = claimants.filter(
    ({ lastAdmittedAt, campaignId }) => campaignId === campaign.id || lastAdmittedAt > now - 1000,
  ).length;
  const fairBatch = Math.ceil(settings.RINGTRUE_DIALS_PER_SECOND / (dialing > 1 ? dialing * 4 : 1));
  const pace = Math.min(
    fairBatch,
    // A campaign's own second of dials is spread over that second, or its calls would all be answered at once.
    Math.ceil((campaign.dialsPerSecond ?? Infinity) / SPREAD_OVER_POLLS),
    await headroom(tx, settings, now),
    await paceLeft(tx, settings.RINGTRUE_DIALS_PER_SECOND, null),
    campaign.dialsPerSecond ? await paceLeft(tx, campaign.dialsPerSecond, campaign.id) : Infinity,
  );
  return pace < channels
    ? { ...known, size: pace, limit: 'pace', until: now + PACE_POLL_MS }
    : { ...known, size: channels, limit: 'channels' };
}

/** Live calls come first: nobody is admitted while dials pile up unsent, or while someone who has answered waits for the message. */
async function headroom(tx: Tx, settings: Settings, now: number): Promise<number> {
  const { unsent, lagging } = await oneRow<{ unsent: number; lagging: boolean }>(
    tx,
    `SELECT (SELECT count(*) FROM calls WHERE settled_at IS NULL AND dialed_at IS NULL AND direction = 'outbound'
               AND admitted_at > $1) AS unsent,
       EXISTS (
         SELECT FROM events WHERE received_at BETWEEN $1 AND $2 AND meaning ->> 'answerer' = 'person'
           AND (SELECT true FROM call_commands WHERE call_id = events.call_id AND step = 'message') IS NULL
           AND (SELECT settled_at IS NULL FROM calls WHERE id = events.call_id)
       ) AS lagging`,
    [new Date(now - LAG_HORIZON_MS), new Date(now - LAG_MS)],
  );
  return lagging
    ? 0
    : Math.max(0, Math.ceil((settings.RINGTRUE_DIALS_PER_SECOND * AHEAD_MS) / 1000) - unsent);
}

/** A second's worth of dials, less those admitted in that time and those still unsent. */
async function paceLeft(tx: Tx, perSecond: number, campaignId: string | null): Promise<number> {
  const allowance = Math.max(1, Math.floor(perSecond));
  const { used } = await oneRow<{ used: number }>(
    tx,
    `SELECT count(*) AS used FROM (
       SELECT id, campaign_id, direction FROM calls WHERE admitted_at > statement_timestamp() - make_interval(secs => $1)
       UNION SELECT id, campaign_id, direction FROM calls WHERE settled_at IS NULL AND dialed_at IS NULL
     ) recent
     WHERE direction = 'outbound' AND ($2::text IS NULL OR campaign_id = $2)`,
    [allowance / perSecond, campaignId],
  );
  return Math.max(0, allowance - used);
}

export async function readClaimants(tx: Tx): Promise<Claimant[]> {
  const found = await rows<
    Omit<Claimant, 'reserved'> & { transfers: Pick<Definition, 'keys' | 'max_transfers'> }
  >(
    tx,
    `WITH live AS (
       -- A callback that is forwarded has two legs.
       SELECT campaign_id, tenant_id, sum(1 + (campaign_id IS NULL AND script ? 'forward')::integer) AS calls
       FROM calls WHERE settled_at IS NULL GROUP BY 1, 2
     ),
     claims AS (
       SELECT campaign_id, tenant_id, calls FROM live
       UNION ALL
       SELECT id, tenant_id, 0 FROM campaigns
       WHERE state IN ('scheduled', 'running', 'waiting') AND NOT EXISTS (SELECT FROM live WHERE campaign_id = campaigns.id)
     )
     SELECT campaign_id AS "campaignId", claims.tenant_id AS "tenantId", calls AS live, c.max_channels AS "maxChannels",
       tenants.max_channels AS "tenantMaxChannels", coalesce((definition ->> 'urgent')::boolean, false) AS urgent,
       json_build_object('keys', coalesce(definition -> 'keys', '{}'), 'max_transfers', definition -> 'max_transfers') AS transfers,
       coalesce(wants_channels_until > now() AND c.state IN ('running', 'waiting'), false) AS "wantsChannels",
       coalesce(extract(epoch FROM last_admitted_at) * 1000, 0) AS "lastAdmittedAt"
     FROM claims JOIN tenants ON tenants.id = claims.tenant_id LEFT JOIN campaigns c ON c.id = campaign_id`,
  );
  return found.map(({ transfers, ...claimant }) => ({ ...claimant, reserved: reservedChannels(transfers) }));
}
