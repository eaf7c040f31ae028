import type { NewCall } from '../../calls/admitted';
import { probePauseMs } from '../../calls/breaker-causes';
import { type Breaker, breakersOn, describeBreaker } from '../../calls/circuit-breaker';
import { closingOf, type ContactChange, type DueContact } from '../../campaigns/queue';
import { affordableSecs, type Rate, type Tariff, worstCase } from '../../conversation/pricing';
import { recordingLimits, type Script, transferTargets } from '../../conversation/script';
import type { Answer } from '../../conversation/graph';
import { shortestLimitFor } from '../../conversation/time-limits';
import { callerIdFor, scriptFor } from '../../conversation/scripting';
import { mayContact } from '../../permission/may-contact';
import type { Micros } from '../../platform/money';
import type { Settings } from '../../platform/settings';
import { type Outlook, usableCallerIds } from '../outlook';

export interface Batch {
  calls: Omit<NewCall, 'id'>[];
  changes: ContactChange[];
  /** The breakers that these calls test, each with the time of its next probe. */
  probed: Breaker[];
  outOfFunds: boolean;
}

export interface Terms extends Outlook {
  /** The most calls to start. */
  share: number;
  rates: Map<string, Rate>;
  /** By line, the answers that a flow goes on from. */
  carried?: Map<number, Answer[]> | undefined;
  available: Micros;
  held: Micros;
  settings: Pick<Settings, 'timing' | 'RINGTRUE_DAILY_CALLS_PER_NUMBER'>;
}

const DAY_MS = 86_400_000;
const UNRATED = { outcome: 'suppressed', reason: 'the tenant has no rate for this destination' } as const;

/** Decides, for each due contact in turn, whether it is called now, later or never. */
export function planBatch(contacts: DueContact[], given: Terms): Batch {
  const terms = { ...given };
  const { campaign, settings, now } = terms;
  const batch: Batch = { calls: [], changes: [], probed: [], outOfFunds: false };

  for (const contact of contacts) {
    const callerIds = usableCallerIds(terms);
    if (batch.calls.length === terms.share || callerIds.length === 0) break;
    const { line, step, phone, cells } = contact;
    const callerId = callerIdFor(callerIds, phone);
    const breakers = breakersOn(terms.breakers, { callerId, phone });
    const verdict = verdictOn(contact, breakers, batch, terms);
    if ('line' in verdict) {
      batch.changes.push(verdict);
      continue;
    }

    const script = scriptFor(
      campaign.definition,
      campaign.columns ?? [],
      cells,
      settings.timing,
      terms.carried?.get(line),
    );
    const tariff = tariffFor(phone, script, terms.rates);
    if (!tariff) {
      batch.changes.push({ line, state: 'done', ...UNRATED });
      continue;
    }
    const lastOfFunds = terms.held === 0 && batch.calls.length === 0;
    const leastSecs = lastOfFunds ? shortestLimitFor(script, settings.timing) : script.timeLimitSecs;
    const timeLimitSecs = affordableSecs(tariff, terms.available, leastSecs, script.timeLimitSecs);
    if (!timeLimitSecs) return { ...batch, outOfFunds: true };

    const hold = worstCase(tariff, timeLimitSecs);
    const probed = breakers.map((breaker) => {
      const pauseMs = probePauseMs(breaker.cause, now - breaker.trippedAt.getTime(), settings.timing);
      return { ...breaker, nextProbeAt: new Date(now + pauseMs) };
    });
    terms.available -= hold;
    terms.breakers = [...terms.breakers.filter((breaker) => !breakers.includes(breaker)), ...probed];
    batch.probed.push(...probed);
    batch.changes.push({ line, state: 'calling' });
    const call = { line, step, phone, callerId, script: { ...script, timeLimitSecs }, tariff, hold };
    batch.calls.push({ ...call, probe: probed.length > 0, dialBy: verdict.dialBy });
  }
  return batch;
}

/** What becomes of a contact that is not to be called now; or else by when it must be dialed. */
function verdictOn(
  contact: DueContact,
  breakers: Breaker[],
  batch: Batch,
  { mandate, settings, now }: Terms,
): ContactChange | { dialBy: Date | null } {
  const { line, phone, onACall, rungAt } = contact;
  const capReachedAt = rungAt[settings.RINGTRUE_DAILY_CALLS_PER_NUMBER - 1];
  const cappedUntil = capReachedAt && capReachedAt.getTime() + DAY_MS + 1;
  const permission = mayContact(mandate, { ...contact, cappedUntil }, now);
  const later = (at: number): ContactChange => ({
    line,
    state: 'later',
    channel: 'call',
    dueAt: new Date(at),
  });

  if (
    permission.when === 'never' &&
    (permission.outcome === 'suppressed' || contact.barred || contact.passesAt)
  )
    return closingOf(contact, permission);
  if (contact.unread) return later(now + settings.timing.watchMs);
  if (onACall || batch.calls.some((call) => call.phone === phone))
    return later(now + settings.timing.probeMs);
  // Its queue is open, so only the daily cap stands in its way. If that outlasts the campaign, the next review closes it.
  if (permission.when !== 'now') return later(cappedUntil ?? now);

  const hold = breakers.find(({ nextProbeAt }) => nextProbeAt.getTime() > now);
  if (!hold) return { dialBy: Number.isFinite(permission.until) ? new Date(permission.until) : null };
  const [heldBy, dueAt] =
    hold.scope === 'number' ? ['number', hold.nextProbeAt] : [hold.subject, new Date(now)];
  return { line, state: 'later', channel: 'call', heldBy, dueAt, reason: describeBreaker(hold) };
}

function tariffFor(phone: string, script: Script, rates: Map<string, Rate>): Tariff | undefined {
  const main = rates.get(phone);
  const transfers: Tariff['transfers'] = {};
  for (const to of transferTargets(script)) {
    const rate = rates.get(to);
    if (!rate) return undefined;
    transfers[to] = rate;
  }
  return main && { main, transfers, recordings: recordingLimits(script) };
}
