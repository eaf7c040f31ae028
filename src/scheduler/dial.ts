import { takeDialSlot } from '../calls/active-set';
import { whyTooLate } from '../calls/admitted';
import { ACCEPTING, isBreakerCause } from '../calls/breaker-causes';
import { type Breaker, breakersOn, readBreakers, resetBreaker, tripBreaker } from '../calls/circuit-breaker';
import { claimSend, recordReply } from '../calls/commands';
import { type Call, recordFinding, situationOf } from '../calls/store';
import { readPermission } from '../campaigns/mandate';
import { requestReviewsOfHeld } from '../campaigns/reviews';
import { pauseIfAlwaysRefused } from '../campaigns/self-pause';
import type { Context } from '../context';
import { nextMove } from '../conversation/next-move';
import { reasonAgainst } from '../permission/may-contact';
import { transaction } from '../platform/db';
import { pause } from '../platform/loop';

/** Sends the dial once, if it still may. Returns false if it sent nothing, and the call must be loaded again. */
export async function dialCall(context: Context, call: Call): Promise<boolean> {
  const { db, telnyx, installation, settings } = context;
  await pause(await takeDialSlot(context, call.id));
  const breakers = breakersOn(await readBreakers(db, [call.phone]), call);
  const held = await isHeldBack(context, call, breakers);

  // The deadline runs from before the checks, so a process that stalls after them sends nothing stale.
  const deadline = telnyx.deadline();
  if (nextMove(situationOf(call, settings.timing)).do !== 'dial') return false;
  const obstacle = held ? 'dialing is held back' : await obstacleTo(context, call);
  if (obstacle) {
    await recordFinding(db, call.id, {
      kind: 'withdrawn',
      leg: 'main',
      detail: `It was not dialed: ${obstacle}.`,
    });
    return false;
  }

  const send = await claimSend(db, call, 'dial');
  if (!send) return false;
  const { callerId, phone, campaignId } = call;
  const { ringSecs, timeLimitSecs, detection } = call.script;
  const reply = await telnyx.dial(
    { from: callerId, to: phone, ringSecs, timeLimitSecs, detection },
    { installation, callId: call.id, leg: 'main', step: 'dial' },
    deadline,
  );
  context.metrics.dials.inc({ result: reply.result });

  // Before the reply is in the log, since that lets the call be settled and its contact be admitted again.
  if (reply.result !== 'accepted' && isBreakerCause(reply.result))
    await tripBreaker(context, reply.result, { callerId, phone, error: reply.error });
  await recordReply(db, call, send, reply);
  if (reply.result === 'refused' && campaignId)
    await transaction(db, (tx) => pauseIfAlwaysRefused(tx, campaignId, reply.error));

  if (reply.result !== 'accepted') context.log.warn({ callId: call.id, ...reply }, 'a dial was not accepted');
  else if (call.probe) await resetDisproved(context, breakers);
  return true;
}

/** A dial that gets no reply may have rung, and so costs an attempt. A carrier that is down is first probed with a read. */
async function isHeldBack({ telnyx }: Context, call: Call, breakers: Breaker[]): Promise<boolean> {
  // A dial that may already be ringing is resent whatever has happened since, as that is how we learn of it.
  if (call.log.commands.length > 0) return false;
  if (!call.probe) return breakers.length > 0;
  return (
    breakers.some(({ cause }) => cause === 'carrier_down') &&
    (await telnyx.account.balance()).result === 'unsure'
  );
}

/** Admission checked all this, but a worker may have been down since. */
async function obstacleTo({ db }: Context, call: Call): Promise<string | undefined> {
  const { id, campaignId, line, callerId } = call;
  if (campaignId === null || line === null) return undefined;
  const [permission, tooLate] = await Promise.all([
    readPermission(db, { campaignId, line, from: callerId }),
    whyTooLate(db, id),
  ]);
  return reasonAgainst(permission) ?? tooLate;
}

async function resetDisproved(context: Context, breakers: Breaker[]): Promise<void> {
  for (const breaker of breakers.filter(({ cause }) => !ACCEPTING.includes(cause))) {
    await resetBreaker(context, breaker);
    await requestReviewsOfHeld(context.db, breaker.cause);
  }
}
