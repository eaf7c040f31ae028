import { type Script, shortestLimitFor, transferTargets } from '../../conversation/script';
import { affordableSecs, type Rate, type Tariff, worstCase } from '../../conversation/pricing';
import type { Micros } from '../../platform/money';
import type { Timing } from '../../platform/timing';
import { callerIdFor, scriptFor } from '../../conversation/scripting';
import type { Campaign } from '../../campaigns/store';
import type { ContactChange, DueContact } from './queue';

export interface PlannedCall {
  contact: DueContact;
  callerId: string;
  script: Script;
  tariff: Tariff;
  hold: Micros;
}

export interface Batch {
  calls: PlannedCall[];
  changes: ContactChange[];
  outOfFunds: boolean;
}

export interface Terms {
  campaign: Campaign;
  rates: Map<string, Rate>;
  available: Micros;
  held: Micros;
  dailyCallsPerNumber: number;
  timing: Timing;
  now: number;
}

const DAY_MS = 86_400_000;

/** Decides, for each due contact in turn, whether it is called now, later or never. */
export function planBatch(contacts: DueContact[], terms: Terms): Batch {
  const { campaign, rates, timing } = terms;
  const batch: Batch = { calls: [], changes: [], outOfFunds: false };
  let { available } = terms;
  for (const contact of contacts) {
    const { line, phone, cells } = contact;
    const change = reasonNotToCall(contact, batch, terms);
    if (change) {
      batch.changes.push(change);
      continue;
    }
    const script = scriptFor(campaign.definition, campaign.columns ?? [], cells, timing);
    const tariff = tariffFor(phone, script, rates);
    if (!tariff) {
      batch.changes.push({
        line,
        state: 'done',
        outcome: 'suppressed',
        reason: 'the tenant has no rate for this destination',
      });
      continue;
    }
    const lastOfFunds = terms.held === 0 && batch.calls.length === 0;
    const leastSecs = lastOfFunds ? shortestLimitFor(script, timing) : script.timeLimitSecs;
    const timeLimitSecs = affordableSecs(tariff, available, leastSecs, script.timeLimitSecs);
    if (!timeLimitSecs) return { ...batch, outOfFunds: true };
    const hold = worstCase(tariff, timeLimitSecs);
    available -= hold;
    batch.calls.push({
      contact,
      callerId: callerIdFor(campaign.definition.from, phone),
      script: { ...script, timeLimitSecs },
      tariff,
      hold,
    });
    batch.changes.push({ line, state: 'calling' });
  }
  return batch;
}

function reasonNotToCall(
  { line, phone, optedOut, onACall, rungAt }: DueContact,
  batch: Batch,
  terms: Terms,
): ContactChange | undefined {
  if (optedOut) return { line, state: 'done', outcome: 'suppressed', reason: 'on the do-not-call list' };
  if (onACall || batch.calls.some(({ contact }) => contact.phone === phone)) {
    return { line, state: 'later', due: new Date(terms.now + terms.timing.probeMs) };
  }
  const capReachedAt = terms.campaign.definition.urgent ? undefined : rungAt[terms.dailyCallsPerNumber - 1];
  return capReachedAt && { line, state: 'later', due: new Date(capReachedAt.getTime() + DAY_MS + 1) };
}

function tariffFor(phone: string, script: Script, rates: Map<string, Rate>): Tariff | undefined {
  const main = rates.get(phone);
  const transfers: Tariff['transfers'] = {};
  for (const to of transferTargets(script)) {
    const rate = rates.get(to);
    if (!rate) return undefined;
    transfers[to] = rate;
  }
  return main && { main, transfers };
}
