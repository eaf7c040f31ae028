import { factsOf } from '../conversation/facts';
import { settleCall } from '../scheduler/settle';
import { type Call, loadCalls, recordFinding } from '../calls/store';
import type { Context } from '../context';
import { rows } from '../platform/db';
import { recoverLeg } from './lost-events';

// Calls that were settled on what was known, with events missing.

const GIVE_UP_MS = 24 * 3_600_000;

/** Looks up to `budget` of them up in the delivery log: soon after their end, before their wait runs out, then ever more rarely. */
export async function reviewProvisionalResults(context: Context, budget: number): Promise<void> {
  const { watchMs, lateEventsMs } = context.settings.timing;
  const due = await rows<{ id: string }>(
    context.db,
    `SELECT id FROM (
       SELECT id, CASE
         WHEN asked.found_at IS NULL OR asked.found_at < settled_at THEN settled_at + $2::interval
         WHEN asked.found_at < settled_at + $3::interval THEN settled_at + $3::interval
         ELSE asked.found_at + (asked.found_at - settled_at) / 2 END AS due_at
       FROM calls LEFT JOIN call_findings asked ON call_id = id AND kind = 'inquired' AND leg = 'main'
       WHERE doubt_until IS NOT NULL
     ) doubts WHERE due_at <= $1 ORDER BY due_at LIMIT $4`,
    [new Date(), `${watchMs} ms`, `${lateEventsMs - 2 * watchMs} ms`, budget],
  );
  if (due.length === 0) return;
  const calls = await loadCalls(
    context.db,
    due.map(({ id }) => id),
  );
  await Promise.all(calls.map((call) => review(context, call)));
}

async function review(context: Context, call: Call): Promise<void> {
  const { db, settings } = context;
  const { main, transfer, commands } = factsOf(call.log);
  // Whoever found that died before the correction below.
  if (main.findings.no_trace) await settleCall(context, call.id);
  const ageMs = Date.now() - (call.settled?.at ?? 0);
  await recordFinding(db, call.id, { kind: 'inquired', leg: 'main' });
  if (transfer.placed !== 'no') await recoverLeg(context, call.id, 'transfer', transfer.controlId);
  const logged = await recoverLeg(context, call.id, 'main', main.controlId);
  if (!logged) return;

  if (main.placed === 'maybe' && main.findings.absent && logged.length === 0 && commands.dial) {
    // An empty answer counts only from a log that already holds something later.
    const after = commands.dial.lastSentAt + settings.timing.requestMs + settings.timing.marginMs;
    const later = await context.telnyx.deliveries({ startedFrom: new Date(after) }, 1, 20);
    if (later.result === 'read' && later.events.length > 0) {
      await recordFinding(db, call.id, { kind: 'no_trace', leg: 'main' });
      await settleCall(context, call.id);
    }
  }
  // With the call's end in the log, what is still missing was never sent.
  const complete =
    logged.some(({ meaning }) => meaning.kind === 'hangup') && ageMs > settings.timing.lateEventsMs;
  if (complete || ageMs > GIVE_UP_MS)
    await rows(db, 'UPDATE calls SET doubt_until = NULL WHERE id = $1', [call.id]);
}
