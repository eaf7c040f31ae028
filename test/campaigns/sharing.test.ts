import fc from 'fast-check';
import { channelShare, channelsOf } from '../../src/scheduler/admission/sharing';

const claimant = (campaignId, more = {}) => ({
  ...{ campaignId, tenantId: 'a', live: 0, reserved: 0, maxChannels: null, tenantMaxChannels: null },
  ...{ urgent: false, wantsChannels: true, lastAdmittedAt: 0, tenantLastAdmittedAt: 0, ...more },
});

test('a freed channel goes to whoever has fewest, by tenant first, and an urgent campaign leads its own tenant only', () => {
  const claimants = [
    claimant('long', { live: 3 }),
    claimant('urgent', { urgent: true }),
    claimant('other', { tenantId: 'b' }),
  ];
  expect(['long', 'urgent', 'other'].map((id) => channelShare(claimants, 10, id, 100).calls)).toEqual([
    0, 2, 5,
  ]);
});

test('a campaign that needs two channels at once is not starved by those that need one', () => {
  const claimants = [claimant('plain', { live: 4 }), claimant('transfers', { reserved: 1 })];
  expect(channelShare(claimants, 5, 'plain', 100).calls).toBe(0);
});

test('in whatever order campaigns take their shares, no limit is passed', () => {
  const limit = fc.option(fc.integer({ min: 1, max: 8 }));
  const campaign = fc.record({
    tenantId: fc.constantFrom('a', 'b'),
    reserved: fc.nat(2),
    maxChannels: limit,
    urgent: fc.boolean(),
  });
  fc.assert(
    fc.property(
      fc.array(campaign, { minLength: 1, maxLength: 6 }),
      fc.integer({ min: 1, max: 12 }),
      limit,
      (given, accountLimit, limitOfA) => {
        const claimants = given.map((one, n) =>
          claimant(`c${n}`, { ...one, tenantMaxChannels: one.tenantId === 'a' ? limitOfA : null }),
        );
        for (const one of [...claimants, ...claimants])
          one.live += channelShare(claimants, accountLimit, one.campaignId, 100).calls;
        const inUse = (some) => some.reduce((sum, one) => sum + channelsOf(one), 0);
        expect(inUse(claimants)).toBeLessThanOrEqual(accountLimit);
        expect(inUse(claimants.filter(({ tenantId }) => tenantId === 'a'))).toBeLessThanOrEqual(
          limitOfA ?? Infinity,
        );
        for (const one of claimants) expect(channelsOf(one)).toBeLessThanOrEqual(one.maxChannels ?? Infinity);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('a campaign that is refused a free channel learns whose it is', () => {
  const claimants = [claimant('long', { live: 4 }), claimant('older'), claimant('newer')];
  expect(channelShare(claimants, 5, 'long', 100)).toEqual({ calls: 0, nextUp: 'older' });
  expect(channelShare(claimants, 4, 'long', 100)).toEqual({ calls: 0 });
});
