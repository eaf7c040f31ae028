import { updateContact } from '../campaigns/contact-progress';
import { hastenSingleCall } from '../campaigns/single-waits';
import { getCampaign } from '../campaigns/store';
import type { Context } from '../context';
import { chargeCall, correctCharge } from '../ledger/call-charges';
import { rows, transaction, type Tx } from '../platform/db';
import { leaveActiveSet } from '../calls/active-set';
import { type Facts, factsOf, isOver } from '../conversation/facts';
import type { CallOutcome } from '../conversation/outcomes';
import { pauseForPlayback, playbackFailureOf } from './playback-failure';
import { type Result, resultOf } from '../conversation/result';
import { type Call, loadCall } from '../calls/store';

export interface Settlement {
  change: 'still_live' | 'settled' | 'corrected' | 'none';
  outcome?: CallOutcome;
  campaignId: string | null;
}

/**
 * Folds a call's log into its row, its contact and the ledger. The first time, this frees the channel and charges;
 * after that it only corrects. Anyone may run it at any time, any number of times.
 */
export async function settleCall(context: Context, callId: string): Promise<Settlement> {
  const settlement = await context.settling.runExclusive(() =>
    transaction(context.db, (tx) => settle(tx, callId, context.settings.timing.lateEventsMs)),
  );
  if (settlement.change === 'settled') {
    await leaveActiveSet(context, callId);
    context.metrics.calls.inc({ outcome: settlement.outcome });
  }
  if (settlement.change === 'settled' || settlement.change === 'corrected') {
    context.log.info({ callId, outcome: settlement.outcome }, `call ${settlement.change}`);
    context.notices.publish({ about: 'call', campaignId: settlement.campaignId });
  }
  return settlement;
}

async function settle(tx: Tx, callId: string, lateEventsMs: number): Promise<Settlement> {
  // The lock comes before the read, so an event is either in this log or finds the call settled.
  await rows(tx, 'SELECT FROM calls WHERE id = $1 FOR UPDATE', [callId]);
  const call = await loadCall(tx, callId);
  const { settled: before, tenantId, campaignId } = call;
  if (before && call.sealed) return { change: 'none', outcome: before.outcome, campaignId };
  const facts = factsOf(call.log);
  if (!before && !isOver(facts)) return { change: 'still_live', campaignId };

  const result = resultOf(facts, call.script, call.tariff);
  const settledAt = before?.at ?? Date.now();
  const provisionalUntil = result.provisional ? new Date(settledAt + lateEventsMs) : null;
  const changed = result.outcome !== before?.outcome || result.placed !== before.placed;
  if (before && campaignId && (changed || result.provisional !== before.provisional))
    await hastenSingleCall(tx, campaignId);
  if (changed) {
    const failure = playbackFailureOf(call, facts);
    // Admission locks a campaign before its contacts, and so must this.
    if (failure) await getCampaign(tx, failure.campaignId, { locked: true });
    await updateContact(tx, call, { ...result, settledAt: new Date(settledAt), provisionalUntil });
    // In the commit that frees the channel, so that nobody else is rung in its place.
    if (failure) await pauseForPlayback(tx, failure);
  }

  const charge = { callId, tenantId, price: result.price };
  if (!before) result.price = await chargeCall(tx, charge);
  else if (result.price !== before.price) result.price = await correctCharge(tx, charge, before.revision + 1);

  const revised = !before || REVISABLE.some((field) => result[field] !== before[field]);
  const revision = (before?.revision ?? 0) + Number(revised);
  await writeResult(tx, call, facts, result, { settledAt: new Date(settledAt), provisionalUntil, revision });
  return {
    change: !before ? 'settled' : revised ? 'corrected' : 'none',
    outcome: result.outcome,
    campaignId,
  };
}

const REVISABLE = ['placed', 'outcome', 'key', 'answer', 'talkSecs', 'price'] as const;

interface Stamp {
  settledAt: Date;
  provisionalUntil: Date | null;
  revision: number;
}

async function writeResult(
  tx: Tx,
  call: Call,
  { main, carrierCost }: Facts,
  result: Result,
  stamp: Stamp,
): Promise<void> {
  const time = (ms: number | null | undefined): Date | null => (ms ? new Date(ms) : null);
  await rows(
    tx,
    `UPDATE calls SET settled_at = $2, doubt_until = $3, revision = $4, placed = $5, outcome = $6, reason = $7, key = $8,
       answer = $9, talk_secs = $10, price = $11, answered_at = $12, ended_at = $13, carrier_cost = $14,
       control_id = coalesce(control_id, $15)
     WHERE id = $1`,
    [
      ...[call.id, stamp.settledAt, stamp.provisionalUntil, stamp.revision],
      ...[
        result.placed,
        result.outcome,
        result.reason,
        result.key,
        result.answer,
        result.talkSecs,
        result.price,
      ],
      ...[time(main.talk?.from), time(main.endedAt), carrierCost, main.controlId],
    ],
  );
}
