import { reconciliationLines } from '../../src/cli/describe-status';

test('status names the check of reconciliation that fails, as the alert says it does', () => {
  const at = '2027-01-04T12:00:00Z';
  const report = { calls: { repairs: 0 }, deliveries: { error: 'Telnyx answered 503' } };
  expect(
    reconciliationLines({ last_run_at: at, last_success_at: null, overdue: true, report }, Date.parse(at)),
  ).toBe(
    'Reconciliation: OVERDUE; has never succeeded\n- Its check "deliveries" failed: Telnyx answered 503',
  );
});
