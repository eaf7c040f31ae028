import { Semaphore } from 'async-mutex';

const MOST_AT_ONCE = 6;
const MOST_OF_A_TENANT = 2;

const everyone = new Semaphore(MOST_AT_ONCE);
const tenants = new Map<string, { turns: Semaphore; jobs: number }>();

/**
 * Runs work that takes memory and a Postgres connection for long, such as an import. A tenant's further jobs wait for its
 * own, and take no shared place meanwhile. The work must not wait for a client.
 */
export async function asBulkWork<Result>(tenantId: string, work: () => Promise<Result>): Promise<Result> {
  const tenant = tenants.get(tenantId) ?? { turns: new Semaphore(MOST_OF_A_TENANT), jobs: 0 };
  tenants.set(tenantId, tenant);
  tenant.jobs++;
  try {
    return await tenant.turns.runExclusive(() => everyone.runExclusive(work));
  } finally {
    if (--tenant.jobs === 0) tenants.delete(tenantId);
  }
}
