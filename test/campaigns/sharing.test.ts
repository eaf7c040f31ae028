import fc from 'fast-check';
import { channelsOf, shareChannels } from '../../src/scheduler/admission/sharing';

const claimant = (campaignId, more = {}) => ({
  ...{ campaignId, tenantId: 'a', live: 0, reserved: 0, maxChannels: null, tenantMaxChannels: null },
  ...{ urgent: false, wants: 100, lastAdmittedAt: 0, tenantLastAdmittedAt: 0, ...more },
});

test('a freed channel goes to whoever has fewest, by tenant first, and an urgent campaign leads its own tenant only', () => {
  const claimants = [
    claimant('long', { live: 3 }),
    claimant('urgent', { urgent: true }),
    claimant('other', { tenantId: 'b' }),
  ];
  expect(Object.fromEntries(shareChannels(claimants, 10, 100))).toEqual({ urgent: 2, other: 5 });
});

test('a campaign that needs two channels at once is not starved by those that need one', () => {
  const claimants = [claimant('plain', { live: 4 }), claimant('transfers', { reserved: 1 })];
  expect(shareChannels(claimants, 5, 100).size).toBe(0);
});

test('however often channels are shared out, no limit is passed', () => {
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
        for (const most of [1, 100, 100]) {
          const shares = shareChannels(claimants, accountLimit, most);
          for (const one of claimants) one.live += shares.get(one.campaignId) ?? 0;
        }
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

test('a scarce dial rate goes to whoever has waited longest, and nobody gets more than they want', () => {
  const claimants = [
    claimant('recent', { lastAdmittedAt: 9 }),
    claimant('single', { wants: 1 }),
    claimant('older', { lastAdmittedAt: 5 }),
  ];
  expect([...shareChannels(claimants, 50, 2).keys()]).toEqual(['single', 'older']);
  expect(Object.fromEntries(shareChannels(claimants, 50, 7))).toEqual({ single: 1, older: 3, recent: 3 });
});
