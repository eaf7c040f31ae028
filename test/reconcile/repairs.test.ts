import { Readable } from 'node:stream';
import { CHECKS } from '../../src/reconcile/checks';
import {
  callWorkflowId,
  campaignWorkflowId,
  reconcileScheduleId,
  taskQueueOf,
} from '../../src/platform/workflow-names';
import { CALLER_ID, phone, phones } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';

let rig;
let next = 0;
beforeAll(
  async () =>
    (rig = await startRig({
      timeScale: 5,
      behaviour: { everyCallee: { ...LISTENER, ringSecs: 1, verdictSecs: 1 } },
      timing: { reconcileMs: 5000 },
    })),
);
afterAll(() => rig.stop());

const workflow = (id) => rig.context.temporal.workflow.getHandle(id);
const repairOf = (kind, subject) =>
  until(
    async () =>
      (
        await rig.sql('SELECT * FROM repairs WHERE kind = $1 AND starts_with(subject, $2)', [kind, subject])
      )[0],
    kind,
  );
const reload = async (call) => (await rig.sql('SELECT * FROM calls WHERE id = $1', [call.id]))[0];

/** A call in the middle of a long message. */
async function talking() {
  const to = phone(next++);
  await rig.start([to], { message: 'This message goes on for a good while. '.repeat(70) });
  const leg = await until(() =>
    rig.simulator.record.legs.find((found) => found.to === to && found.speeches.length),
  );
  return { leg, call: (await rig.calls()).find((call) => call.phone === to) };
}

test("cancelling a call's workflow hangs up and settles", async () => {
  const { leg, call } = await talking();
  await workflow(callWorkflowId(call.id)).cancel();
  await workflow(callWorkflowId(call.id)).result();
  expect(leg.endedBy).toBe('caller');
  await until(async () => (await reload(call)).outcome === 'partial' && (await reload(call)).price === 7000);
});

test('a call whose workflow was terminated is hung up and settled', async () => {
  const { leg, call } = await talking();
  await workflow(callWorkflowId(call.id)).terminate();
  expect((await repairOf('call_terminated', call.id)).evidence.status).toBe('TERMINATED');
  await until(async () => (await reload(call)).settled_at);
  expect(leg.endedBy).toBe('caller');
});

test('a workflow has its ids and deadline as search attributes, says what it waits for, and holds no number or text', async () => {
  const { call } = await talking();
  const query = `RingtrueCall = '${call.id}' AND RingtrueCampaign = '${call.campaign_id}' AND RingtrueTenant = 'default' AND RingtrueDeadline > '${new Date().toISOString()}'`;
  await until(async () => (await rig.context.temporal.workflow.count(query)).count === 1);
  const handle = workflow(callWorkflowId(call.id));
  await until(async () =>
    /began the message\. Waiting for the end of the message until 20/.test(
      (await handle.query('__temporal_workflow_metadata')).currentDetails,
    ),
  );

  await handle.cancel();
  await handle.result();
  const bytes = [];
  JSON.stringify(
    await handle.fetchHistory(),
    (key, value) => (
      key === 'data' && typeof value === 'string' && bytes.push(Buffer.from(value, 'base64')),
      value
    ),
  );
  expect(Buffer.concat(bytes).toString()).toContain(call.id);
  expect(Buffer.concat(bytes).toString()).not.toMatch(/2025550|good while/);
});

test('Redis is brought in line with Postgres, in both directions', async () => {
  const { call } = await talking();
  await rig.context.redis.multi().srem('active_calls', call.id).sadd('active_calls', 'long_gone').exec();
  await repairOf('redis_missing', call.id);
  await repairOf('redis_stale', 'long_gone');
  expect(await rig.context.redis.smembers('active_calls')).toEqual([call.id]);
  expect(await CHECKS.redis(rig.context)).toBe(0);
  await rig.api.send('POST', `/calls/${call.id}/hangup`);
  await until(async () => (await reload(call)).settled_at);
});

test('a full set in Redis does not stop an admitted call', async () => {
  await rig.context.redis.sadd('active_calls', ['a', 'b', 'c', 'd', 'e']);
  expect(await rig.run([phone(next++)], { message: 'Hello.' })).toMatchObject([{ outcome: 'delivered' }]);
});

test('a hold without a live call is released', async () => {
  await rig.sql(`INSERT INTO ledger_holds VALUES ('nobody', 'default', 40000)`);
  expect((await repairOf('stray_hold', 'nobody')).evidence).toEqual({ tenantId: 'default', amount: 40000 });
  expect(await rig.sql(`SELECT FROM ledger_holds WHERE call_id = 'nobody'`)).toEqual([]);
});

test("terminating a campaign's workflow pauses it, and Temporal's own signals resume and pause it", async () => {
  const id = await rig.start(phones(90, 100), { max_channels: 1 });
  const state = async () => (await rig.api.get(`/campaigns/${id}`)).state;
  await workflow(campaignWorkflowId(rig.context.installation, id)).signal('pause');
  await until(async () => (await state()) === 'paused');
  await workflow(campaignWorkflowId(rig.context.installation, id)).signal('resume');
  await until(async () => (await state()) === 'running');

  await workflow(campaignWorkflowId(rig.context.installation, id)).terminate();
  await repairOf('campaign_terminated', id);
  expect(await state()).toBe('paused');
  await rig.api.send('POST', `/campaigns/${id}/cancel`);
  await rig.finished(id);
});

test('a stored draft is started by starting its workflow, and one without contacts says why it cannot be', async () => {
  const { temporal, installation } = rig.context;
  const draft = async () =>
    (
      await rig.api.send('POST', '/campaigns', {
        name: 'Stored',
        from: [CALLER_ID],
        calling_hours: 'any',
        message: 'Hi.',
      })
    ).id;
  const run = (campaignId) =>
    temporal.workflow.execute('campaign', {
      workflowId: campaignWorkflowId(rig.context.installation, campaignId),
      taskQueue: taskQueueOf(installation),
      args: [{ campaignId }],
    });

  const id = await draft();
  await rig.api.send('PUT', `/campaigns/${id}/contacts`, Readable.from([`phone\n${phone(next++)}\n`]));
  expect(await run(id)).toBe('finished');
  expect(await rig.exported(id)).toMatchObject([{ outcome: 'delivered' }]);
  await expect(run(await draft())).rejects.toMatchObject({
    cause: { cause: { message: expect.stringContaining('no complete contact list') } },
  });
});

test('a lookup that never answers fails its own check alone, and the last success stays on record', async () => {
  const read = async () => (await rig.sql('SELECT * FROM reconciliation'))[0];
  await until(async () => (await read()).last_success_at);
  rig.simulator.behaviour.apiFault = (operation) => (operation === 'active_calls' ? 'timeout' : undefined);
  const failed = await until(async () => (await read()).last_report.carrier.error && read());
  expect(failed.last_report.holds).toEqual({ repairs: 0 });
  expect(failed.last_success_at.getTime()).toBeLessThan(failed.last_run_at.getTime());
  const health = await (await fetch(`${rig.endpoint.url}/readyz`)).json();
  expect(health).toMatchObject({ ready: true, redis: true, temporal: true });
  expect(health.reconciliation_age_secs).toBeGreaterThan(3);
  rig.simulator.behaviour.apiFault = undefined;
});

test('a Schedule that has gone is made again', async () => {
  const schedule = rig.context.temporal.schedule.getHandle(reconcileScheduleId(rig.context.installation));
  await schedule.delete();
  const { policies, action } = await until(() => schedule.describe());
  expect([policies.overlap, action.workflowExecutionTimeout]).toEqual(['SKIP', 4750]);
});
