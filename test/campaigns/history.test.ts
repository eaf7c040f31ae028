import { campaignWorkflowId } from '../../src/platform/workflow-names';
import { phone } from '../support/phones';
import { withRig } from '../support/rig';
import { until } from '../support/wait';

test("a campaign's history does not grow with its list, and a pause during continue-as-new holds", () =>
  withRig(
    { timeScale: 50, env: { RINGTRUE_MAX_CHANNELS: '20' }, behaviour: { everyCallee: { is: 'busy' } } },
    async (rig) => {
      const list = `phone,n\n${Array.from({ length: 20_000 }, (_none, n) => `${phone(n % 1900)},${n}`).join('\n')}`;
      const id = await rig.start(list, { message: 'You are number {{n}}.' });
      const workflow = rig.context.temporal.workflow.getHandle(
        campaignWorkflowId(rig.context.installation, id),
      );
      await until(() => rig.simulator.record.legs.length >= 100);
      const first = await workflow.describe();
      expect(first.historyLength).toBeLessThan(20);

      // Wake-ups fill the history, and the pause arrives as the run continues as new.
      while (
        (await rig.context.temporal.workflow.getHandle(first.workflowId, first.runId).describe())
          .historyLength < 950
      )
        await Promise.all(Array.from({ length: 20 }, () => workflow.signal('wake')));
      await Promise.all(
        Array.from({ length: 100 }, (_none, n) => workflow.signal(n === 50 ? 'pause' : 'wake')),
      );
      await until(async () => (await rig.api.get(`/campaigns/${id}`)).state === 'paused');
      await until(async () => (await workflow.describe()).runId !== first.runId, 'the next run');
      await until(async () => (await rig.api.get(`/campaigns/${id}`)).totals.live === 0);
      const dialed = rig.simulator.record.legs.length;

      await until(async () =>
        /resume/.test((await workflow.query('__temporal_workflow_metadata')).currentDetails),
      );
      expect((await workflow.describe()).historyLength).toBeLessThan(500);
      expect(await rig.api.get(`/campaigns/${id}`)).toMatchObject({
        state: 'paused',
        totals: { dials: dialed },
      });
    },
  ));
