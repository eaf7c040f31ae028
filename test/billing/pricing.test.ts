import { priceOf, worstCase } from '../../src/conversation/pricing';

const rate = (fields) => ({
  perMinute: 7000,
  firstSecs: 60,
  nextSecs: 60,
  perCall: 0,
  perTransfer: 0,
  perSms: 0,
  ...fields,
});

test.each([
  [60, 1, 1, 7000],
  [61, 60, 60, 14_000],
  [32, 30, 6, 4200],
  [0, 30, 6, 3500],
  [undefined, 60, 60, 0],
])('at 0.007 a minute, %s s on %s/%s costs %s micro-dollars', (talkSecs, firstSecs, nextSecs, price) => {
  expect(priceOf({ main: rate({ firstSecs, nextSecs }), transfers: {} }, { talkSecs })).toBe(price);
});

test('a call and its transfer are rounded once, together', () => {
  const bySecond = rate({ firstSecs: 1, nextSecs: 1, perCall: 10, perTransfer: 100 });
  const tariff = { main: bySecond, transfers: { office: bySecond } };
  // Each second is 116.67: rounded apart, two would come to 232.
  expect(priceOf(tariff, { talkSecs: 1, transfer: { to: 'office', talkSecs: 1 } })).toBe(233 + 10 + 100);
  expect(worstCase(tariff, 60)).toBe(14_000 + 10 + 100);
});
