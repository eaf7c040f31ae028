import { announceCall } from '../calls/announcements';
import { asStored, differ, writeAnswers } from '../calls/answers';
import { expectRecordings } from '../calls/recordings';
import { lockCall, writeResult } from '../calls/results';
import { recordCallbackOptOut } from '../campaigns/replies';
import { getCampaign } from '../campaigns/store';
import type { Context } from '../context';
import { chargeCall, correctCharge } from '../ledger/call-charges';
import { transaction, type Tx } from '../platform/db';
import { leaveActiveSet } from '../calls/active-set';
import { dialIsUndecided, factsOf, isOver } from '../conversation/facts';
import type { CallOutcome } from '../conversation/outcomes';
import { pauseForPlayback, playbackFailureOf } from './playback-failure';
import { type Result, resultOf } from '../conversation/result';
import { advanceContacts, lockContacts } from '../campaigns/contact-progress';
import { GIVE_UP_MS } from '../calls/provisional';
import type { Call } from '../calls/store';
import type { Micros } from '../platform/money';

export interface Settlement {
  change: 'still_live' | 'settled' | 'corrected' | 'none';
  outcome?: CallOutcome;
  price: Micros;
  /** As it was loaded, before this settlement. */
  call: Call;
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
    context.notices.publish();
  }
  return settlement;
}

async function settle(tx: Tx, callId: string, lateEventsMs: number): Promise<Settlement> {
  const call = await lockCall(tx, callId);
  const { settled: before, tenantId, campaignId, line } = call;
  if (before && call.sealed) return { change: 'none', outcome: before.outcome, price: before.price, call };

  const facts = factsOf(call.log);
  if (!before && !isOver(facts)) return { change: 'still_live', price: 0, call };

  const result = resultOf(facts, call.script, call.tariff);
  const settledAt = before?.at ?? Date.now();
  const provisionalUntil = result.provisional
    ? settledAt + (dialIsUndecided(facts) ? GIVE_UP_MS : lateEventsMs)
    : null;
  const answers = asStored(callId, result.answers);
  const answersDiffer = differ(answers, before?.answers ?? []);
  const changed = (fields: (keyof Result)[]): boolean =>
    !before ||
    fields.some((field) => (field === 'answers' ? answersDiffer : result[field] !== before[field]));
  const failure = changed(['outcome']) ? playbackFailureOf(call, facts) : undefined;
  const moves = changed(TOLD) || provisionalUntil !== call.provisionalUntil;

  const campaign =
    campaignId === null
      ? undefined
      : await getCampaign(tx, campaignId, { locked: failure ? 'NO KEY UPDATE' : 'KEY SHARE' });
  const contacts = campaign && line !== null && moves ? await lockContacts(tx, campaign.id, [line]) : [];

  if (call.script.inbound && result.outcome === 'opted_out') await recordCallbackOptOut(tx, call);
  const charge = { callId, tenantId, price: result.price };
  if (!before) result.price = await chargeCall(tx, charge);
  else if (result.price !== before.price) result.price = await correctCharge(tx, charge, before.revision + 1);

  const revised = changed(REVISABLE);
  const revision = (before?.revision ?? 0) + Number(revised);
  await writeResult(tx, call, facts, result, { settledAt, provisionalUntil, revision });
  if (answersDiffer) await writeAnswers(tx, callId, answers);
  if (!before?.placed) await expectRecordings(tx, call);
  if (revised) await announceCall(tx, call);

  if (campaign && contacts.length > 0)
    await advanceContacts(tx, campaign, contacts, { revised: Boolean(before) && changed(TOLD) });
  // In the commit that frees the channel, so that nobody else is rung in its place.
  if (campaign && failure) await pauseForPlayback(tx, campaign, failure);
  return {
    change: !before ? 'settled' : revised ? 'corrected' : 'none',
    outcome: result.outcome,
    price: result.price,
    call,
  };
}

/** What a contact's row says of its calls. */
const TOLD: (keyof Result)[] = ['placed', 'outcome', 'reason', 'key', 'answer', 'answers', 'lastStep'];
const REVISABLE: (keyof Result)[] = [...TOLD, 'talkSecs', 'price'];
