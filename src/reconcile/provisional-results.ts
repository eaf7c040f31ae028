import { everyDialWasDeclined } from '../calls/commands';
import { dueForReview, makeFinal, makeOldResultsFinal } from '../calls/provisional';
import { type Call, loadCall, recordFinding } from '../calls/store';
import type { Context } from '../context';
import { dialIsUndecided, factsOf } from '../conversation/facts';
import { settleCall } from '../scheduler/settle';
import { recoverLeg } from './lost-events';

// Calls that were settled on what was known, with events missing.

/** Looks up to `most` of them up in the delivery log, for as long as it can be read. */
export async function reviewProvisionalResults(context: Context, most: number): Promise<void> {
  const { db, settings } = context;
  await makeOldResultsFinal(db);
  for (const id of await dueForReview(db, settings.timing, most))
    if (!(await review(context, await loadCall(db, id)))) return;
}

/** Returns false if the log could not be read. The call is then still due. */
async function review(context: Context, call: Call): Promise<boolean> {
  const { db, settings } = context;
  const facts = factsOf(call.log);
  const { main, transfer, commands } = facts;
  // Whoever found that died before the correction below.
  if (main.findings.no_trace ?? main.findings.unprovable) await settleCall(context, call.id);
  if (main.placed === 'no') return true;
  const askedAt = Date.now();
  const urgency = dialIsUndecided(facts) ? 'now' : 'can_wait';
  const logged = await recoverLeg(context, urgency, call.id, 'main', main.controlId);
  if (!logged) return false;
  if (
    transfer.placed !== 'no' &&
    !(await recoverLeg(context, 'now', call.id, 'transfer', transfer.controlId))
  )
    return false;

  const logHasCaughtUp = askedAt >= (commands.dial?.lastSentAt ?? 0) + settings.timing.lateEventsMs;
  if (dialIsUndecided(facts) && logged.length === 0 && logHasCaughtUp) await decideDial(context, call.id);
  await recordFinding(db, call.id, { kind: 'inquired', leg: 'main' }, askedAt);
  // With the call's end in the log, what is still missing was never sent.
  const waited = askedAt > (call.settled?.at ?? 0) + settings.timing.lateEventsMs;
  if (waited && logged.some(({ meaning }) => meaning.kind === 'hangup')) await makeFinal(db, call.id);
  return true;
}

/** The log has holes, so its silence proves that no phone rang only beside Telnyx's own word that each send failed. */
async function decideDial(context: Context, callId: string): Promise<void> {
  const kind = (await everyDialWasDeclined(context.db, callId)) ? 'no_trace' : 'unprovable';
  await recordFinding(context.db, callId, { kind, leg: 'main' });
  await settleCall(context, callId);
}
