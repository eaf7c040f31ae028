import { factsOf, isOver } from '../conversation/facts';
import { settleCall } from '../scheduler/settle';
import { type Call, loadCall, loadCalls, recordFinding } from '../calls/store';
import { type LiveCall, liveCalls } from '../calls/watched';
import { tellCall } from '../calls/workflow-control';
import type { Context } from '../context';
import { allFinished } from '../platform/errors';
import type { LegName } from '../telnyx/client-state';
import type { ActiveLeg } from '../telnyx/records';
import { readStatus } from './readings';
import { recordRepairs } from './repairs';

// Calls that are live here and have ended at the carrier.

/** What earlier looks saw, by call. It only orders the queue for status requests, so losing it does no harm. */
export type Sightings = Map<string, { listed: boolean; askedAt: number }>;

/** A hangup webhook that is this late is not just on its way. */
const graceMs = ({ settings }: Context): number => settings.timing.watchMs / 2;

/** Frees the channel here and now, and only then tells the workflow, which may be slow or gone. */
async function release(context: Context, callId: string, news: string): Promise<void> {
  await settleCall(context, callId);
  tellCall(context, callId, { id: news, type: news }).catch((err: unknown) =>
    context.log.debug({ err, callId }, 'a call was not told'),
  );
}

/** Settles the calls whose own log shows their end. This needs neither Temporal nor the carrier. */
export async function settleEnded(context: Context): Promise<void> {
  const overdue = (await liveCalls(context.db))
    .filter(({ endSeenAt }) => endSeenAt && Date.now() - endSeenAt.getTime() > graceMs(context))
    .map(({ id }) => id);
  const calls = overdue.length > 0 ? await loadCalls(context.db, overdue) : [];
  await Promise.all(
    calls.filter(({ log }) => isOver(factsOf(log))).map(({ id }) => release(context, id, 'settled')),
  );
}

/** Asks for the status of up to `most` calls that the listing lacks. Only an end time settles one. */
export async function settleOrphans(
  context: Context,
  listing: ActiveLeg[],
  sightings: Sightings,
  most: number,
): Promise<number> {
  const listed = new Map(
    listing.flatMap(({ mark, controlId }) => (mark ? [[`${mark.callId}/${mark.leg}`, controlId]] : [])),
  );
  const live = await liveCalls(context.db);
  const isListed = ({ id, transferring }: LiveCall): boolean =>
    listed.has(`${id}/main`) && (!transferring || listed.has(`${id}/transfer`));

  const before = new Map(sightings);
  sightings.clear();
  for (const call of live)
    sightings.set(call.id, {
      askedAt: 0,
      ...before.get(call.id),
      listed: isListed(call) || Boolean(before.get(call.id)?.listed),
    });

  // A call that has dropped out of the list comes first. One never seen in it may only be ringing.
  const urgency = ({ id }: LiveCall): number =>
    sightings.get(id)?.listed ? -1 : (sightings.get(id)?.askedAt ?? 0);
  const suspects = live
    .filter((call) => !isListed(call))
    .sort((a, b) => urgency(a) - urgency(b))
    .slice(0, most);
  for (const { id } of suspects)
    sightings.set(id, { listed: sightings.get(id)?.listed ?? false, askedAt: Date.now() });
  const nameless = live.filter((call) => !call.named && isListed(call));

  const calls = await loadCalls(
    context.db,
    [...suspects, ...nameless].map(({ id }) => id),
  );
  const repairs = await allFinished(
    calls.flatMap((call) => LEGS.map((leg) => examine(context, call, leg, listed.get(`${call.id}/${leg}`)))),
  );
  return repairs.reduce((sum, count) => sum + count, 0);
}

const LEGS: LegName[] = ['main', 'transfer'];

async function examine(
  context: Context,
  call: Call,
  leg: LegName,
  listedAs: string | undefined,
): Promise<number> {
  const { controlId, ended } = factsOf(call.log)[leg];
  if (call.settled || ended) return 0;
  if (listedAs && !controlId) {
    await recordFinding(context.db, call.id, { kind: 'listed', leg, detail: listedAs });
    await release(context, call.id, `listed-${leg}`);
  }
  if (listedAs || !controlId) return 0;

  const status = await readStatus(context, controlId);
  if (
    status.result !== 'read' ||
    !status.endedAt ||
    Math.abs(Date.now() - status.endedAt.getTime()) < graceMs(context)
  )
    return 0;
  // Its hangup may have come while we asked.
  if (factsOf((await loadCall(context.db, call.id)).log)[leg].hangup) return 0;
  await recordFinding(context.db, call.id, { kind: 'ended', leg, carrierTime: status.endedAt.getTime() });
  await release(context, call.id, `ended-${leg}`);
  return recordRepairs(context, [
    { kind: 'orphan', subject: controlId, callId: call.id, evidence: { leg, endedAt: status.endedAt } },
  ]);
}
