import { CHANNELS_IN_USE, lastAdmissionOf } from '../../calls/load';
import type { Wait } from '../../campaigns/waits';
import { rows, tenantsIn, type Tx } from '../../platform/db';
import type { Claimant } from './sharing';

const READY = "campaigns WHERE ready_to_call AND state IN ('running', 'waiting')";
/** A tenant may have thousands of single calls in line. One pass sees only the front. */
const FRONT = 40;

export interface Candidate extends Claimant {
  dialsPerSecond: number | null;
  waitingFor: Wait['for'] | null;
}

/**
 * The ready campaigns at the front of each tenant's line, oldest first, and those that have just joined one, so that
 * they can say what they wait for. A tenant's other calls are summed up as one claimant that wants nothing.
 */
export function readClaimants(tx: Tx): Promise<Candidate[]> {
  return rows(
    tx,
    `WITH live AS MATERIALIZED (${CHANNELS_IN_USE}),
     ready AS MATERIALIZED (
       SELECT front.id FROM (${tenantsIn(READY)}) tenants, LATERAL (
         SELECT id FROM ${READY} AND tenant_id = tenant ORDER BY urgent DESC, last_admitted_at NULLS FIRST, started_at LIMIT ${FRONT}
       ) front
       UNION (SELECT id FROM campaigns WHERE ready_to_call AND state = 'running' AND last_admitted_at IS NULL ORDER BY started_at LIMIT ${FRONT})
     ), claims AS (
       SELECT c.id, c.tenant_id, coalesce(calls, 0) AS live, reserved_channels, max_channels, urgent,
         CASE WHEN single THEN 1 ELSE 1000000 END AS wants, dials_per_second, waiting_for, last_admitted_at, started_at
       FROM campaigns c LEFT JOIN live ON campaign_id = c.id COLLATE "C" WHERE c.id = ANY (ARRAY(TABLE ready))
       UNION ALL
       SELECT NULL, tenant_id, sum(calls + coalesce((SELECT reserved_channels FROM campaigns WHERE id = campaign_id COLLATE "default"), 0)),
         0, NULL, false, 0, NULL, NULL, NULL, NULL
       FROM live WHERE campaign_id IS NULL OR campaign_id NOT IN (SELECT id COLLATE "C" FROM ready) GROUP BY tenant_id
     ), claiming AS MATERIALIZED (
       SELECT id, max_channels, ${lastAdmissionOf('tenants.id')} AS last_admitted_at FROM tenants WHERE id IN (SELECT tenant_id FROM claims)
     )
     SELECT c.id AS "campaignId", tenant_id AS "tenantId", live, reserved_channels AS reserved, urgent, wants,
       c.max_channels AS "maxChannels", t.max_channels AS "tenantMaxChannels",
       dials_per_second AS "dialsPerSecond", waiting_for AS "waitingFor",
       coalesce(extract(epoch FROM c.last_admitted_at) * 1000, 0) AS "lastAdmittedAt",
       coalesce(extract(epoch FROM t.last_admitted_at) * 1000, 0) AS "tenantLastAdmittedAt"
     FROM claims c JOIN claiming t ON t.id = c.tenant_id ORDER BY started_at`,
  );
}
