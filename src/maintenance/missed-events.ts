import type { Context } from '../context';
import { adoptEvents } from '../events/restored';
import { storeRecovered } from '../events/store';
import { oneRow } from '../platform/db';
import { withoutOthersTexts } from '../reconcile/ownership';
import { readLogPatiently } from '../reconcile/readings';
import { readAsItsOwner } from '../telnyx/former-events';
import type { DeliveryFilter, DeliveryPage } from '../telnyx/records';

// What the carrier delivered to the original after the backup was made.

/** Short stretches keep the page numbers low. */
const LEAST_SLICE_MS = 3_600_000;
const MOST_SLICES = 100;

function readPage(context: Context, filter: DeliveryFilter, page: number): Promise<DeliveryPage> {
  context.draining.signal.throwIfAborted();
  return readLogPatiently(context, context.draining.signal, filter, page);
}

/** Stores every event since then, delivered or not, with the call that its mark names. Returns how many were new. */
export async function storeMissedEvents(context: Context, since: Date): Promise<number> {
  const now = Date.now();
  const sliceMs = Math.max(LEAST_SLICE_MS, (now - since.getTime()) / MOST_SLICES);
  let stored = 0;
  for (let from = since.getTime(); from < now; from += sliceMs) {
    const filter = { startedFrom: new Date(from), startedUntil: new Date(Math.min(now, from + sliceMs)) };
    for (let page = 1, more = true; more; page++) {
      const read = await readPage(context, filter, page);
      const events = (await withoutOthersTexts(context, read.deliveries)).map(({ body }) =>
        readAsItsOwner(body),
      );
      stored += (await storeRecovered(context, events)).length;
      await adoptEvents(context.db, events);
      more = page < read.pages;
    }
  }
  return stored;
}

/** A log that holds nothing as old as the backup's last event has been cut short, or is another account's. */
export async function checkLogReachesBack(context: Context, restoredAt: Date): Promise<void> {
  const { last } = await oneRow<{ last: Date | null }>(
    context.db,
    'SELECT max(received_at) AS last FROM events WHERE received_at < $1',
    [restoredAt],
  );
  if (!last) return;
  const { deliveries, pages } = await readPage(context, { startedUntil: last }, 1);
  if (deliveries.length === 0 && pages <= 1)
    throw new Error(
      `Telnyx's delivery log does not reach back to the backup's last event, of ${last.toISOString()}`,
    );
}
