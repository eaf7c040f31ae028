import type { Context } from '../context';
import { rows } from '../platform/db';
import type { ActiveLeg } from '../telnyx/records';
import { recordRepairs } from './repairs';

// Calls that are up at the carrier and not live here.

/** Hangs up those that carry this installation's mark. A call's row is written before its dial, so a new one is never mistaken. */
export async function hangUpGhosts(context: Context, listing: ActiveLeg[], budget: number): Promise<number> {
  const ours = listing.flatMap(({ mark, ...leg }) => (mark ? { ...leg, mark } : []));
  if (ours.length === 0) return 0;
  const known = await rows<{ id: string; live: boolean; ended: boolean; controlId: string | null }>(
    context.db,
    'SELECT id, settled_at IS NULL AS live, ended_at IS NOT NULL AS ended, control_id AS "controlId" FROM calls WHERE id = ANY ($1)',
    [ours.map(({ mark }) => mark.callId)],
  );
  const calls = new Map(known.map((call) => [call.id, call]));
  const suspects = ours.filter(({ mark, controlId }) => {
    const call = calls.get(mark.callId);
    if (!call || mark.leg === 'transfer') return !call?.live;
    return (call.controlId ?? controlId) !== controlId || !(call.live || call.ended);
  });

  let repaired = 0;
  for (const { mark, controlId, durationSecs } of suspects.slice(0, budget)) {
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
  const ours = await rows<{ id: string }>(
    context.db,
    'SELECT control_id AS id FROM calls WHERE control_id = ANY ($1)',
    [unmarked.map(({ controlId }) => controlId)],
  );
  const foreign = unmarked.filter(({ controlId }) => !ours.some(({ id }) => id === controlId));
  return recordRepairs(
    context,
    foreign.map(({ controlId, durationSecs }) => ({
      kind: 'foreign_call',
      subject: controlId,
      evidence: { durationSecs },
    })),
  );
}
