import { pauseIfAlwaysRefused } from '../campaigns/self-pause';
import type { Context } from '../context';
import { type Db, oneRow, transaction } from '../platform/db';
import { pause } from '../platform/loop';
import { onDoNotCall } from '../permission/do-not-call';
import { takeDialSlot } from '../calls/active-set';
import { claimSend, recordReply } from '../calls/commands';
import { closeGate, isGateCause, openGate, REFUSALS } from '../calls/circuit-breaker';
import { nextMove } from '../conversation/next-move';
import { type Call, recordFinding, situationOf } from '../calls/store';

/** Sends the dial once, if it still may. Returns false if it sent nothing, and the call must be loaded again. */
export async function dialCall(context: Context, call: Call): Promise<boolean> {
  const { db, telnyx, installation, settings } = context;
  await pause(await takeDialSlot(context, call.id));

  // The deadline runs from before the checks, so a process that stalls after them sends nothing stale.
  const deadline = telnyx.deadline();
  if (nextMove(situationOf(call, settings.timing)).do !== 'dial') return false;
  const obstacle = await obstacleTo(db, call.id);
  if (obstacle) {
    await recordFinding(db, call.id, { kind: 'withdrawn', leg: 'main', detail: obstacle });
    return false;
  }
  const send = await claimSend(db, call, 'dial');
  if (!send) return false;

  const { ringSecs, timeLimitSecs, detection, voicemail } = call.script;
  const reply = await telnyx.dial(
    {
      from: call.callerId,
      to: call.phone,
      ringSecs,
      timeLimitSecs,
      detection,
      awaitBeep: voicemail !== null,
    },
    { installation, callId: call.id, leg: 'main', step: 'dial' },
    deadline,
  );
  context.metrics.dials.inc({ result: reply.result });
  if (isGateCause(reply.result)) await closeGate(context, reply.result);
  await recordReply(db, call, send, reply);
  const { campaignId } = call;
  if (reply.result === 'refused' && campaignId)
    await transaction(db, (tx) => pauseIfAlwaysRefused(tx, campaignId, reply.error));
  if (reply.result !== 'accepted') context.log.warn({ callId: call.id, ...reply }, 'a dial was not accepted');
  else if (call.probe) await openGate(context, REFUSALS);
  return true;
}

/** Admission checked all this, but a worker may have been down since. */
async function obstacleTo(db: Db, callId: string): Promise<string | null> {
  const { obstacle } = await oneRow<{ obstacle: string | null }>(
    db,
    `SELECT CASE
       WHEN ${onDoNotCall('calls.tenant_id', 'calls.phone')} THEN 'on the do-not-call list'
       WHEN campaigns.state NOT IN ('running', 'waiting') THEN 'the campaign is ' || campaigns.state
       WHEN tenants.state <> 'active' THEN 'the tenant is ' || tenants.state
       WHEN dial_by <= $2 THEN 'its time to be called has passed'
       WHEN NOT probe AND EXISTS (SELECT FROM dial_gate) THEN 'dialing is held back'
       WHEN EXISTS (SELECT FROM call_findings WHERE call_id = $1 AND kind = 'stopped') THEN 'it was stopped'
     END AS obstacle
     FROM calls JOIN tenants ON tenants.id = calls.tenant_id LEFT JOIN campaigns ON campaigns.id = campaign_id
     WHERE calls.id = $1`,
    [callId, new Date()],
  );
  return obstacle;
}
