import type { Context } from '../context';
import { pause } from '../platform/loop';
import type { ActiveLeg, DeliveryFilter, DeliveryPage, Reading } from '../telnyx/records';
import { type Urgency, withinBudget } from './budgets';

// Everything that is read from Telnyx about calls goes through here, and so keeps to its budget.

/** A reading that failed proves nothing, so whatever depended on it is given up. */
export class CarrierUnreadable extends Error {
  constructor(failure: { error: string }) {
    super(`Telnyx could not be read: ${failure.error}`);
  }
}

export function demandRead<Value>(reading: Reading<Value>): Value {
  if (reading.result !== 'read') throw new CarrierUnreadable(reading);
  return reading;
}

export function readActiveLegs(context: Context, urgency: Urgency): Promise<Reading<{ legs: ActiveLeg[] }>> {
  return withinBudget(context, 'active_calls', urgency, () => context.telnyx.activeLegs());
}

export function readStatus(context: Context, controlId: string): Promise<Reading<{ endedAt: Date | null }>> {
  return withinBudget(context, 'status', 'now', () => context.telnyx.status(controlId));
}

export function readLog(
  context: Context,
  urgency: Urgency,
  filter: DeliveryFilter,
  page = 1,
): Promise<Reading<DeliveryPage>> {
  return withinBudget(context, 'deliveries', urgency, () => context.telnyx.deliveries(filter, page));
}

/** Waits out the rate limit, until `signal` is aborted. */
export async function readLogPatiently(
  context: Context,
  signal: AbortSignal,
  filter: DeliveryFilter,
  page = 1,
): Promise<DeliveryPage> {
  for (;;) {
    const reading = await readLog(context, 'now', filter, page);
    if (reading.result !== 'rate_limited') return demandRead(reading);
    await pause(context.settings.timing.resendPauseMs, signal);
    if (signal.aborted) throw new CarrierUnreadable(reading);
  }
}
