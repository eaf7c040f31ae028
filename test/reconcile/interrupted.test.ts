import { audit } from '../../src/operations/audit/audit';
import { settleCall } from '../../src/scheduler/settle';
import { recordFinding } from '../../src/calls/store';
import { reviewProvisionalResults } from '../../src/reconcile/provisional-results';
import { admitCalls, startRigWithoutWorker } from '../billing/by-hand';
import { phone } from '../support/phones';

test('an attempt is given back even if the worker that found no trace of its dial died at once', async () => {
  const rig = await startRigWithoutWorker();
  try {
    const { context } = rig;
    const [id] = await admitCalls(rig, await rig.start([phone(0)]));
    await rig.sql('UPDATE calls SET control_id = NULL');
    await rig.sql(`INSERT INTO call_commands VALUES ($1, 'dial', 1, now(), now(), 'unsure')`, [id]);
    await recordFinding(context.db, id, { kind: 'absent', leg: 'main' });
    expect((await settleCall(context, id)).outcome).toBe('unknown');
    await recordFinding(context.db, id, { kind: 'no_trace', leg: 'main' });
    await rig.sql(`UPDATE calls SET settled_at = settled_at - interval '10 s'`);

    await reviewProvisionalResults(context, 1);
    expect(await rig.calls()).toMatchObject([{ outcome: 'cancelled', placed: false }]);
    expect(await audit(context.db)).toEqual([]);
  } finally {
    await rig.stop();
  }
});
