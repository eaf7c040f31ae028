import { knownCalls, knownControlIds } from '../calls/watched';
import type { Context } from '../context';
import type { ActiveLeg } from '../telnyx/records';
import { recordRepairs } from './repairs';

// Calls that are up at the carrier and not live here.

/** Hangs up those that carry this installation's mark. A call's row is written before its dial, so a new one is never mistaken. */
export async function hangUpGhosts(context: Context, listing: ActiveLeg[], most: number): Promise<number> {
  const ours = listing.flatMap(({ mark, ...leg }) => (mark ? { ...leg, mark } : []));
  if (ours.length === 0) return 0;
  const calls = await knownCalls(
    context.db,
    ours.map(({ mark }) => mark.callId),
  );
  const suspects = ours.filter(({ mark, controlId }) => {
    const call = calls.get(mark.callId);
    if (!call || mark.leg === 'transfer') return !call?.live;
    return (call.controlId ?? controlId) !== controlId || !(call.live || call.ended);
  });

  let repaired = 0;
  for (const { mark, controlId, durationSecs } of suspects.slice(0, most)) {
    // The list may lag. Telnyx accepts a hangup only for a call that is really up.
    const reply = await context.telnyx.act(
      controlId,
      { do: 'hangup' },
      { ...mark, step: `ghost_${Date.now()}` },
      context.telnyx.deadline(),
    );
    if (reply.result !== 'accepted') continue;
    const evidence = { leg: mark.leg, durationSecs, known: calls.has(mark.callId) };
    repaired += await recordRepairs(context, [
      { kind: 'ghost', subject: controlId, callId: mark.callId, evidence },
    ]);
  }
  return repaired;
}

/** Someone else's calls use up the account's channels too, so they are reported, and left alone. */
export async function reportForeignCalls(context: Context, listing: ActiveLeg[]): Promise<number> {
  const unmarked = listing.filter(({ mark }) => !mark);
  // A call to us has no mark until we answer it.
  const ours = await knownControlIds(
    context.db,
    unmarked.map(({ controlId }) => controlId),
  );
  const foreign = unmarked.filter(({ controlId }) => !ours.has(controlId));
  return recordRepairs(
    context,
    foreign.map(({ controlId, durationSecs }) => ({
      kind: 'foreign_call',
      subject: controlId,
      evidence: { durationSecs },
    })),
  );
}
