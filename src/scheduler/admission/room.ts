import { type Gate, readGate } from '../../calls/circuit-breaker';
import { rows, type Tx } from '../../platform/db';
import type { Settings } from '../../platform/settings';
import { reservedChannels } from '../../conversation/call-definition';
import type { Definition } from '../../campaigns/definition';
import type { Campaign } from '../../campaigns/store';
import { PACE_POLL_MS, paceFor } from './pace';
import { channelShare, type Claimant } from './sharing';

/** How many calls a campaign may start now, and what stops it from starting more. */
export type Room = { size: number; live: number; gate: Gate | undefined; nextUp?: string | undefined } & (
  { limit: 'channels' } | { limit: 'pace'; until: number } | { limit: 'gate'; until: number }
);

const MAX_BATCH = 100;

export async function roomFor(tx: Tx, campaign: Campaign, settings: Settings, now: number): Promise<Room> {
  const claimants = await readClaimants(tx, campaign.id);
  const gate = await readGate(tx);
  const known = { gate, live: claimants.find(({ campaignId }) => campaignId === campaign.id)?.live ?? 0 };
  if (gate && gate.nextProbeAt.getTime() > now)
    return { ...known, size: 0, limit: 'gate', until: gate.nextProbeAt.getTime() };

  const { calls: channels, nextUp } = channelShare(
    claimants,
    settings.RINGTRUE_MAX_CHANNELS,
    campaign.id,
    gate ? 1 : MAX_BATCH,
  );
  if (channels === 0) return { ...known, size: 0, limit: 'channels', nextUp };
  // Each campaign that is dialing gets an equal part of a scarce dial rate.
  const dialing = claimants.filter(
    ({ lastAdmittedAt, campaignId }) => campaignId === campaign.id || lastAdmittedAt > now - 1000,
  ).length;
  const pace = await paceFor(tx, campaign, settings, dialing, now);
  return pace < channels
    ? { ...known, size: pace, limit: 'pace', until: now + PACE_POLL_MS }
    : { ...known, size: channels, limit: 'channels' };
}

/** Whoever has calls up or has lately asked for a channel, and the campaign that asks now. The oldest come first. */
export async function readClaimants(tx: Tx, asking?: string): Promise<Claimant[]> {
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
       WHERE (id = $1 OR wants_channels_until > now()) AND NOT EXISTS (SELECT FROM live WHERE campaign_id = campaigns.id)
     ),
     claiming AS MATERIALIZED (
       SELECT id, max_channels, (SELECT max(admitted_at) FROM calls WHERE tenant_id = tenants.id) AS last_admitted_at
       FROM tenants WHERE id IN (SELECT tenant_id FROM claims)
     )
     SELECT campaign_id AS "campaignId", claims.tenant_id AS "tenantId", calls AS live, c.max_channels AS "maxChannels",
       t.max_channels AS "tenantMaxChannels", coalesce(urgent, false) AS urgent,
       json_build_object('keys', coalesce(definition -> 'keys', '{}'), 'max_transfers', definition -> 'max_transfers') AS transfers,
       coalesce(wants_channels_until > now() AND c.state IN ('running', 'waiting') AND NOT (single AND calls > 0), false) AS "wantsChannels",
       coalesce(extract(epoch FROM c.last_admitted_at) * 1000, 0) AS "lastAdmittedAt",
       coalesce(extract(epoch FROM t.last_admitted_at) * 1000, 0) AS "tenantLastAdmittedAt"
     FROM claims JOIN claiming t ON t.id = claims.tenant_id LEFT JOIN campaigns c ON c.id = campaign_id
     ORDER BY started_at`,
    [asking],
  );
  return found.map(({ transfers, ...claimant }) => ({ ...claimant, reserved: reservedChannels(transfers) }));
}
