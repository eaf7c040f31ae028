import { randomUUID } from 'node:crypto';
import { admitCalls as admitFromAll } from '../../src/scheduler/admission/admit';
import { reviewCampaigns } from '../../src/scheduler/review';
import { pause } from '../../src/platform/loop';
import { startRig } from '../support/rig';

/** An installation with no worker, in which the test admits and settles. A short message has a limit of 60 s. */
export const startRigWithoutWorker = () =>
  startRig({
    timeScale: 1,
    roles: ['relay', 'api'],
    env: { RINGTRUE_ACTIVATION_USD: '0', RINGTRUE_MAX_CHANNELS: '10000', RINGTRUE_DIALS_PER_SECOND: '10000' },
  });

/** One pass of the scheduler, with this as the only campaign that is ready. It starts no workflow. */
export async function admit(context, campaignId) {
  await context.db.query('UPDATE campaigns SET ready_to_call = false WHERE ready_to_call AND id <> $1', [
    campaignId,
  ]);
  await reviewCampaigns(context, [campaignId]);
  return admitFromAll(context);
}

/** Admits what the campaign can pay for, and gives the calls' ids. Each then has its id as its control id. */
export async function admitCalls(rig, campaignId) {
  const { callIds, againAt, statuses } = await admit(rig.context, campaignId);
  await rig.sql('UPDATE calls SET control_id = id, dialed_at = now() WHERE id = ANY ($1)', [callIds]);
  if (againAt === Infinity || statuses.some(({ ready }) => !ready.call)) return callIds;
  await pause(againAt - Date.now());
  return [...callIds, ...(await admitCalls(rig, campaignId))];
}

const ANSWERED_AT = Date.parse('2027-01-01T12:00:00Z');

/** Posts one of a call's events, as of so many seconds after its answer. */
export async function happen(rig, callId, type, secs, payload = {}) {
  const reply = await rig.post({
    data: {
      record_type: 'event',
      id: randomUUID(),
      event_type: type,
      occurred_at: new Date(ANSWERED_AT + secs * 1000).toISOString(),
      payload: { call_control_id: callId, connection_id: rig.env.TELNYX_CONNECTION_ID, ...payload },
    },
  });
  expect(reply.status).toBe(200);
}

export const answer = (rig, callId) => happen(rig, callId, 'call.answered', 0);
/** Shows that the call was up by then, without saying when it was answered. */
export const detect = (rig, callId, secs) =>
  happen(rig, callId, 'call.machine.detection.ended', secs, { result: 'human' });
export const hangUp = (rig, callId, secs, cause = 'normal_clearing') =>
  happen(rig, callId, 'call.hangup', secs, { hangup_cause: cause, hangup_source: 'callee' });
