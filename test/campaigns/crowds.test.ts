import { pauseMs, seatsToWake } from '../../src/scheduler/dispatch';
import { phones } from '../support/phones';
import { withRig } from '../support/rig';

const seat = (campaignId, cause) => ({ campaignId, wait: { for: cause }, noticed: new AbortController() });

test("a call's end wakes its own campaign and one that waits for a channel, not the whole crowd", () => {
  const seats = [seat('a', 'calls'), seat('b', 'channels'), seat('c', 'channels'), seat('d', 'channels')];
  const woken = (notice) => seatsToWake(seats, notice).map(({ campaignId }) => campaignId);
  expect(woken({ about: 'call', campaignId: 'd' })).toEqual(['b', 'd']);
  expect(woken({ about: 'campaign', campaignId: 'd' })).toEqual(['d']);
  expect(woken({ about: 'anything' })).toEqual(['a', 'b', 'c', 'd']);
  seats[1].noticed.abort();
  expect(woken({ about: 'call', campaignId: null })).toEqual(['c']);
});

test('only in a crowd do fruitless turns lengthen the pause', () => {
  expect([0, 1, 9].map((idle) => pauseMs(100, idle, 2))).toEqual([100, 100, 100]);
  expect([0, 1, 9].map((idle) => pauseMs(100, idle, 100))).toEqual([100, 200, 2500]);
  expect([2, 1000].map((seats) => pauseMs(Infinity, 9, seats))).toEqual([1000, 3000]);
});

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
