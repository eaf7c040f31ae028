import { phones } from '../support/phones';
import { withRig } from '../support/rig';

test('many campaigns on few channels all finish, within the limit', () =>
  withRig(
    { env: { RINGTRUE_MAX_CHANNELS: '3' }, behaviour: { everyCallee: { is: 'busy' } } },
    async (rig) => {
      const ids = await Promise.all(Array.from({ length: 15 }, (_none, n) => rig.start(phones(2, n * 2))));
      for (const id of ids) expect((await rig.finished(id)).totals.outcomes).toEqual({ busy: 2 });
      expect(rig.simulator.record.legs.map(({ to }) => to).sort()).toEqual(phones(30).sort());
      expect(rig.simulator.record.peakLive).toBeLessThanOrEqual(3);
    },
  ));
