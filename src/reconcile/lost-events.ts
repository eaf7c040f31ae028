import type { Context } from '../context';
import { storeRecovered } from '../events/store';
import { encodeMark, type LegName } from '../telnyx/client-state';
import type { CarrierEvent } from '../telnyx/events';
import type { Delivery, DeliveryFilter } from '../telnyx/records';
import type { Urgency } from './budgets';
import { ownEvents } from './ownership';
import { readLog } from './readings';
import { recordRepairs } from './repairs';

// Events that never reached the relay come from Telnyx's delivery log, and enter through the same event log.

const LATEST_PAGES = 2;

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
  urgency: Urgency,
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
  const read = await readLog(context, urgency, { containing: controlId ?? firstMark });
  if (read.result !== 'read') return undefined;
  const events = await ownEvents(context, read.deliveries);
  await recover(context, events);
  return events;
}

/** Recovers those that are this installation's. Returns how many were new. */
export async function recoverOwn(context: Context, deliveries: Delivery[]): Promise<number> {
  return recover(context, await ownEvents(context, deliveries));
}

export function failedBetween(from: number, until: number): DeliveryFilter {
  return { onlyFailed: true, startedFrom: new Date(from), startedUntil: new Date(until) };
}

/** Recovers the failed deliveries that calls may still be waiting for. Returns how many were new. */
export async function recoverLatest(context: Context): Promise<number> {
  const latest = failedBetween(Date.now() - context.settings.timing.lateEventsMs, Date.now());
  let recovered = 0;
  for (let page = 1; page <= LATEST_PAGES; page++) {
    const read = await readLog(context, 'now', latest, page);
    if (read.result !== 'read') break;
    recovered += await recoverOwn(context, read.deliveries);
    if (page >= read.pages) break;
  }
  return recovered;
}
