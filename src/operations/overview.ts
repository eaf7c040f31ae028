import { type Breaker, readBreakers } from '../calls/circuit-breaker';
import type { CampaignState } from '../campaigns/store';
import type { Wait } from '../campaigns/waits';
import type { Context } from '../context';
import { type Db, rows } from '../platform/db';
import { getTenant } from '../tenants/tenants';
import { type CallView, oldestLive } from './calls';
import { type LastReconciliation, lastReconciliation, listAlerts, type StoredAlert } from './records';
import { readWebhookHealth, type WebhookHealth } from './webhook-health';

export interface OpenCampaign {
  id: string;
  tenantId: string;
  name: string;
  state: CampaignState;
  waitingFor: Wait['for'] | null;
  waitingUntil: Date | null;
}

/** What is being dialed, for one tenant or for all. */
export interface Dialing {
  limit: number;
  live: number;
  oldest: CallView[];
  breakers: Breaker[];
  campaigns: OpenCampaign[];
}

/** How the installation as a whole is doing. */
export interface Maintenance {
  webhooks: WebhookHealth;
  alerts: StoredAlert[];
  reconciliation: LastReconciliation & { overdue: boolean };
}

const MOST_SHOWN = 100;
const MISSED_RECONCILIATIONS = 3;

export async function readDialing(context: Context, tenantId: string | null): Promise<Dialing> {
  const { db, settings } = context;
  const [calls, breakers, campaigns, tenant] = await Promise.all([
    oldestLive(context, tenantId, MOST_SHOWN),
    readBreakers(db),
    openCampaigns(db, tenantId),
    tenantId ? getTenant(db, tenantId) : undefined,
  ]);
  const limit = Math.min(settings.RINGTRUE_MAX_CHANNELS, tenant?.maxChannels ?? Infinity);
  return {
    limit,
    ...calls,
    breakers: breakers.filter(({ scope }) => !tenantId || scope !== 'caller_id'),
    campaigns,
  };
}

export async function readMaintenance({ db, settings }: Context): Promise<Maintenance> {
  const [webhooks, alerts, last] = await Promise.all([
    readWebhookHealth(db),
    listAlerts(db, { all: false }, { limit: MOST_SHOWN }),
    lastReconciliation(db),
  ]);
  const age = last.lastRunAt ? Date.now() - (last.lastSuccessAt?.getTime() ?? 0) : 0;
  const overdue = age > MISSED_RECONCILIATIONS * settings.timing.reconcileMs;
  return { webhooks, alerts, reconciliation: { ...last, overdue } };
}

function openCampaigns(db: Db, tenantId: string | null): Promise<OpenCampaign[]> {
  return rows(
    db,
    `SELECT id, tenant_id AS "tenantId", name, state, waiting_for AS "waitingFor", waiting_until AS "waitingUntil"
     FROM campaigns
     WHERE state IN ('scheduled', 'running', 'waiting', 'paused') AND ($1::text IS NULL OR tenant_id = $1)
     ORDER BY state <> 'running', started_at LIMIT ${MOST_SHOWN}`,
    [tenantId],
  );
}
