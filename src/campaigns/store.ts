import { type Db, firstRow, rows } from '../platform/db';
import { Refusal } from '../platform/errors';
import type { Definition } from './definition';

export const CAMPAIGN_STATES = [
  'draft',
  'scheduled',
  'running',
  'waiting',
  'paused',
  'finished',
  'cancelled',
] as const;
export type CampaignState = (typeof CAMPAIGN_STATES)[number];

export interface Campaign {
  id: string;
  tenantId: string;
  name: string;
  state: CampaignState;
  waitingFor: string | null;
  waitingUntil: Date | null;
  definition: Definition;
  maxChannels: number | null;
  dialsPerSecond: number | null;
  startAt: Date | null;
  endAt: Date | null;
  columns: string[] | null;
  zoneGroups: string[] | null;
  identity: string | null;
  createdAt: Date;
  startedAt: Date | null;
  /** Set once every contact is closed and no call is live, whether it finished or was cancelled. */
  finishedAt: Date | null;
}

export const SELECT_CAMPAIGNS = `
  SELECT id, tenant_id AS "tenantId", name, state, waiting_for AS "waitingFor", waiting_until AS "waitingUntil",
    definition, max_channels AS "maxChannels", dials_per_second AS "dialsPerSecond", start_at AS "startAt",
    end_at AS "endAt", columns, zone_groups AS "zoneGroups", identity, created_at AS "createdAt",
    started_at AS "startedAt", finished_at AS "finishedAt"
  FROM campaigns`;

export async function getCampaign(db: Db, id: string, { locked = false } = {}): Promise<Campaign> {
  const campaign = await firstRow<Campaign>(
    db,
    `${SELECT_CAMPAIGNS} WHERE id = $1 ${locked ? 'FOR NO KEY UPDATE' : ''}`,
    [id],
  );
  if (!campaign) throw new Refusal(`There is no campaign ${id}.`, 'not_found');
  return campaign;
}

/** Campaigns that have been started, newest first, from the one after `afterId`. */
export function listCampaigns(
  db: Db,
  tenantId: string | null,
  limit: number,
  afterId?: string,
): Promise<Campaign[]> {
  return rows(
    db,
    `${SELECT_CAMPAIGNS}
     WHERE state <> 'draft' AND ($1::text IS NULL OR tenant_id = $1)
       AND ($3::text IS NULL OR (created_at, id) < (SELECT created_at, id FROM campaigns WHERE id = $3))
     ORDER BY created_at DESC, id DESC LIMIT $2`,
    [tenantId, limit, afterId],
  );
}
