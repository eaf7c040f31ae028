import { rebuildActiveSet } from '../calls/active-set';
import { knownCalls } from '../calls/watched';
import type { Context } from '../context';
import { sweepOutbox } from '../events/outbox';
import { callsWithHolds, releaseHolds } from '../ledger/holds';
import { asJson, rows } from '../platform/db';
import { catchUpOnDeliveries } from './catch-up';
import { hangUpGhosts, reportForeignCalls } from './ghosts';
import { settleOrphans } from './orphans';
import { demandRead, readActiveLegs } from './readings';
import { recordRepairs } from './repairs';
import { restartCalls, restartCampaigns } from './workflows';

const MOST_REQUESTS = 120;

/** The comparisons of one reconciliation. Each is safe to run twice, and returns how many repairs it made. */
export const CHECKS = {
  calls: restartCalls,
  campaigns: restartCampaigns,
  carrier: compareWithCarrier,
  deliveries: catchUpOnDeliveries,
  redis: compareWithRedis,
  outbox: forwardLeftovers,
  holds: releaseStrayHolds,
} satisfies Record<string, (context: Context) => Promise<number>>;

export type Check = keyof typeof CHECKS;
export type Report = Partial<Record<Check, { repairs: number } | { error: string }>>;

async function compareWithCarrier(context: Context): Promise<number> {
  const listing = demandRead(await readActiveLegs(context, 'now'));
  return (
    (await settleOrphans(context, listing.legs, new Map(), MOST_REQUESTS)) +
    (await hangUpGhosts(context, listing.legs, MOST_REQUESTS)) +
    (await reportForeignCalls(context, listing.legs))
  );
}

async function compareWithRedis(context: Context): Promise<number> {
  const { stale, missing } = await rebuildActiveSet(context);
  return recordRepairs(context, [
    ...stale.map((callId) => ({
      kind: 'redis_stale' as const,
      subject: callId,
      callId,
      evidence: { inRedis: true, live: false },
    })),
    ...missing.map((callId) => ({
      kind: 'redis_missing' as const,
      subject: callId,
      callId,
      evidence: { inRedis: false, live: true },
    })),
  ]);
}

/** Workers sweep the outbox all the time. This finds what they have fallen behind on. */
async function forwardLeftovers(context: Context): Promise<number> {
  const [oldest] = await rows<{ key: string; receivedAt: Date }>(
    context.db,
    'SELECT key, received_at AS "receivedAt" FROM event_outbox JOIN events USING (key) WHERE due_at < $1 ORDER BY due_at LIMIT 1',
    [new Date(Date.now() - context.settings.timing.marginMs)],
  );
  if (!oldest) return 0;
  const evidence = { oldestReceivedAt: oldest.receivedAt, forwarded: await sweepOutbox(context) };
  return recordRepairs(context, [{ kind: 'unforwarded_events', subject: oldest.key, evidence }]);
}

async function releaseStrayHolds(context: Context): Promise<number> {
  const held = await callsWithHolds(context.db);
  const calls = await knownCalls(context.db, held);
  const strays = await releaseHolds(
    context.db,
    held.filter((id) => !calls.get(id)?.live),
  );
  return recordRepairs(
    context,
    strays.map(({ callId, ...evidence }) => ({ kind: 'stray_hold', subject: callId, callId, evidence })),
  );
}

export async function recordReport({ db }: Context, report: Report): Promise<void> {
  const succeeded = Object.values(report).every((result) => 'repairs' in result);
  await rows(
    db,
    'UPDATE reconciliation SET last_run_at = now(), last_report = $1, last_success_at = CASE WHEN $2 THEN now() ELSE last_success_at END',
    [asJson(report), succeeded],
  );
}
