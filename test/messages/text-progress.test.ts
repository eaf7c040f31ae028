import { afterReport } from '../../src/messages/text-progress';
import { readDeliveryReport } from '../../src/telnyx/message-events';

const REFERENCE = '3f2c1b9e-7a54-4c1d-9e0f-5b6a7c8d9e0f';

const reportOf = (status, more = {}, postedTo?) =>
  readDeliveryReport(
    { id: 'm', to: [{ phone_number: '+12025550101', status }], ...more },
    new Date(),
    postedTo,
  );

test.each([
  [{ code: '40300', title: 'Blocked due to STOP message' }, 'blocked', 'carrier_opt_out'],
  [{ code: 40300, title: 'Blocked', detail: 'The recipient has opted out.' }, 'blocked', 'carrier_opt_out'],
  [{ code: '40300', title: 'Destination unreachable' }, 'undelivered', 'rejected'],
  [{ code: '40300', title: null }, 'undelivered', 'rejected'],
  [{ code: '49999', title: 'STOP' }, 'undelivered', 'rejected'],
])('a report with %j is %s', (error, delivery, cause) =>
  expect(reportOf('delivery_failed', { errors: [error] })).toMatchObject({ delivery, cause }),
);

test('the reference comes from the signed payload, and only otherwise from the URL', () => {
  const other = `/webhook/telnyx?send=${REFERENCE.replace('3', '4')}`;
  const webhook_url = `https://example.org/webhook/telnyx?send=${REFERENCE}`;
  expect(reportOf('sent', { webhook_url }, other).reference).toBe(REFERENCE);
  expect(reportOf('sent', { webhook_url: null }, webhook_url).reference).toBe(REFERENCE);
  expect(reportOf('sent', {}, '/webhook/telnyx').reference).toBeUndefined();
});

test("a cost is read as a string or, as in Telnyx's examples, a number", () => {
  for (const amount of ['0.0051', 0.0051])
    expect(reportOf('delivered', { cost: { amount } }).cost).toBe(5100);
});

test('a text that a network keeps turning away is tried for about a day, and then ends with its cause', () => {
  const report = reportOf('delivery_failed', { errors: [{ code: '40016', title: 'Limit' }] });
  let text = { state: 'queued', returnedAs: [], dueAt: new Date(0) };
  let sends = 0;
  for (; text.state === 'queued'; sends++)
    text = afterReport({ ...text, state: 'sent', messageId: 'm' }, report, +text.dueAt);
  expect([sends, Math.round(+text.dueAt / 3_600_000)]).toEqual([8, 25]);
  expect(text).toMatchObject({ state: 'undelivered', cause: 'rate_limited' });
});

test('a delivered text is never sent again', () => {
  const report = reportOf('delivery_failed', { errors: [{ code: '40010', title: 'Not registered' }] });
  expect(afterReport({ state: 'delivered', messageId: 'm' }, report, 0).state).toBe('delivered');
});
