import { warningFor } from '../../src/calls/caller-id-health';
import { watchCallerIds } from '../../src/reconcile/caller-id-health';
import { CALLER_ID, phone, phones } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';

const counts = (calls, answered, blocked = 0) => ({ calls, answered, blocked });

test.each([
  ['like the others', counts(200, 100, 8), counts(400, 240, 12), null],
  ['answered under half as often', counts(200, 50), counts(400, 240), /^25% .* answered, against 60%/],
  ['blocked far more', counts(100, 50, 30), counts(400, 240, 12), /^30% .* blocked, against 3%/],
  ['too new to judge', counts(49, 0, 49), counts(400, 240), null],
  ['with nothing to compare', counts(200, 0, 200), counts(0, 0), null],
  ['on a list where hardly anyone answers', counts(100, 1), counts(400, 20), null],
])('a caller id that is %s', (_case, own, others, warning) =>
  expect(warningFor(own, others)).toEqual(warning && expect.stringMatching(warning)),
);

describe('on an installation', () => {
  let rig;
  beforeAll(async () => (rig = await startRig()));
  afterAll(() => rig.stop());

  test('the rates come from how the calls ended', async () => {
    const kinds = ['person', 'person', 'blocked', 'busy', 'invalid'];
    rig.simulator.behaviour.callee = (to) => ({ ...LISTENER, is: kinds[phones(5).indexOf(to)] });
    await rig.run(phones(5));
    const expected = [
      { caller_id: CALLER_ID, calls: 4, answer_rate: 0.5, blocked_share: 0.25, warning: null },
    ];
    expect(await rig.api.list('/caller-ids')).toMatchObject(expected);
    expect((await rig.api.get('/status')).caller_ids).toMatchObject(expected);
    for (const command of ['caller-ids', 'status'])
      expect((await rig.cli([command])).stdout).toMatch(/\+1\d{10} +default +4 +50% +25%/);
  });

  test("one that falls far below its tenant's others raises an alert, which its recovery clears", async () => {
    const made = (tenant, from, answeredOneIn) =>
      rig.sql(
        `INSERT INTO calls (id, tenant_id, phone, caller_id, script, tariff, hold, settled_at, outcome, answered_at)
         SELECT md5(random()::text), $1, $2, $3, '{}', '{}', 0, now(), 'partial', CASE WHEN n % $4 = 0 THEN now() END
         FROM generate_series(1, 200) n`,
        [tenant, phone(9), from, answeredOneIn],
      );
    const alerted = async () => {
      await watchCallerIds(rig.context.db);
      const open = await rig.sql(
        `SELECT subject FROM alerts WHERE kind = 'caller_id_health' AND cleared_at IS NULL`,
      );
      return open.map(({ subject }) => subject);
    };
    const [good, labelled, coldCaller] = phones(3, 20);
    await rig.api.send('POST', '/tenants', { id: 'surveys' });
    await made('default', good, 2);
    await made('default', labelled, 10);
    await made('surveys', coldCaller, 10);
    expect(await alerted()).toEqual([labelled]);
    await made('default', labelled, 2);
    expect(await alerted()).toEqual([]);
  });
});
