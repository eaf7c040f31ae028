import { type Gate, readGate } from '../../calls/gate';
import { rows, type Tx } from '../../platform/db';
import type { Settings } from '../../platform/settings';
import { reservedChannels } from '../call-definition';
import type { Definition } from '../definition';
import type { Campaign } from '../store';
import { PACE_POLL_MS, paceFor } from './pace';
import { channelShare, type Claimant } from './sharing';

/** How many calls a campaign may start now, and what stops it from starting more. */
export type Room = { size: number; live: number; gate: Gate | undefined } & (
  { limit: 'channels' } | { limit: 'pace'; until: number } | { limit: 'gate'; until: number }
);

const MAX_BATCH = 100;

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
  const pace = await paceFor(tx, campaign, settings, dialing, now);
  return pace < channels
    ? { ...known, size: pace, limit: 'pace', until: now + PACE_POLL_MS }
    : { ...known, size: channels, limit: 'channels' };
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
