import type { Context } from '../context';
import { storeRecovered } from '../events/store';
import { oneRow, rows } from '../platform/db';
import { encodeMark, type LegName } from '../telnyx/client-state';
import type { CarrierEvent } from '../telnyx/events';
import { CarrierUnreadable, recordRepairs } from './repairs';

// Events that never reached the relay come from Telnyx's delivery log, and enter through the same event log.

/** A delivery shows as failed only after its retries and the log's own lag, so this much is always read again. */
const OVERLAP_MS = 10 * 60_000;
const LEAST_SLICE_MS = 5 * 60_000;

async function recover(context: Context, events: CarrierEvent[]): Promise<number> {
  const fresh = await storeRecovered(context, events);
  return recordRepairs(
    context,
    fresh.map(({ key, type, callId, occurredAt }) => ({
      kind: 'lost_event',
      subject: key,
      callId,
      evidence: { type, occurredAt },
    })),
  );
}

/** Recovers one leg's events. Returns all that the log holds of it, or undefined if the log could not be read. */
export async function recoverLeg(
  context: Context,
  callId: string,
  leg: LegName,
  controlId: string | null,
): Promise<CarrierEvent[] | undefined> {
  const firstMark = encodeMark({
    installation: context.installation,
    callId,
    leg,
    step: leg === 'main' ? 'dial' : 'transfer',
  });
  const deliveries = await context.telnyx.deliveries({ containing: controlId ?? firstMark });
  if (deliveries.result !== 'read') return undefined;
  await recover(context, deliveries.events);
  return deliveries.events;
}

/** Recovers the failed deliveries of a stretch of time, of every type. Returns how many were new. */
export async function recoverFailed(
  context: Context,
  from: number,
  until: number,
  maxPages = Infinity,
): Promise<number> {
  let recovered = 0;
  for (let page = 1, more = true; more && page <= maxPages; page++) {
    const read = await context.telnyx.deliveries(
      { onlyFailed: true, startedFrom: new Date(from), startedUntil: new Date(until) },
      page,
    );
    if (read.result !== 'read') throw new CarrierUnreadable(read);
    recovered += await recover(context, read.events);
    more = read.more;
  }
  return recovered;
}

/** Reads on from the cursor. A long absence is read in slices, so that a run which is cut short still gains ground. */
export async function catchUpOnDeliveries(context: Context): Promise<number> {
  const now = Date.now();
  const { readTo } = await oneRow<{ readTo: Date }>(
    context.db,
    'SELECT deliveries_read_to AS "readTo" FROM reconciliation',
  );
  let recovered = 0;
  for (let from = readTo.getTime() - OVERLAP_MS; from < now;) {
    const until = Math.min(
      now,
      Math.max(from, readTo.getTime()) + Math.max(LEAST_SLICE_MS, (now - from) / 4),
    );
    recovered += await recoverFailed(context, from, until);
    await rows(
      context.db,
      'UPDATE reconciliation SET deliveries_read_to = greatest(deliveries_read_to, $1)',
      [new Date(until)],
    );
    from = until;
  }
  return recovered;
}
