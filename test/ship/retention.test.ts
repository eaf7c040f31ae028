import { audit } from '../../src/operations/audit/audit';
import { prune, PRUNE_BATCH } from '../../src/maintenance/retention';
import { CALLER_ID, phone, phones } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';

const OLD = `now() - interval '31 days'`;
let rig;
beforeAll(
  async () => void (rig = await startRig({ behaviour: { everyCallee: { ...LISTENER, presses: ['9'] } } })),
);
afterAll(() => rig.stop());

test('old events go, what came of them stays, and an old repeat changes nothing', async () => {
  rig.simulator.messaging.receive({ from: phone(50), to: CALLER_ID, text: 'Hello' });
  await rig.run(phones(2), { keys: { 9: { opt_out: true } } });
  await until(async () => (await rig.sql('SELECT FROM messages WHERE handled_at IS NOT NULL')).length === 1);
  await rig.quiet();
  await rig.sql('UPDATE do_not_call SET lifted = true, changed_at = now() WHERE phone = $1', [phone(0)]);
  const kept = () =>
    Promise.all([
      rig.sql('SELECT id, script, outcome, key, talk_secs, price, revision FROM calls ORDER BY id'),
      ...['ledger_postings', 'do_not_call', 'messages'].map((table) =>
        rig.sql(`SELECT * FROM ${table} ORDER BY id`),
      ),
    ]);
  const before = await kept();

  const old = await rig.sql(
    `UPDATE events SET received_at = ${OLD} WHERE call_id IS DISTINCT FROM (SELECT id FROM calls WHERE phone = $1) RETURNING type, body`,
    [phone(1)],
  );
  await prune(rig.context.db, 30);
  expect((await rig.calls()).map(({ sealed }) => sealed)).toEqual([true, false]);
  expect(await rig.sql('SELECT DISTINCT phone FROM events LEFT JOIN calls ON id = call_id')).toEqual([
    { phone: phone(1) },
  ]);

  const { redis } = rig.context;
  for (const key of await redis.keys(`${redis.options.keyPrefix}seen:*`))
    await redis.del(key.slice(redis.options.keyPrefix.length));
  // Without its answer, a log would give another outcome and price.
  for (const { body } of old.filter(({ type }) => type !== 'call.answered'))
    expect((await rig.post(body.toString())).status).toBe(200);
  await rig.quiet();
  expect(await kept()).toEqual(before);
  expect(await audit(rig.context.db)).toEqual([]);
});

test('the other logs are pruned a batch at a time, and only of what is old and done with', async () => {
  await rig.sql(`
    DELETE FROM event_repeats;
    INSERT INTO event_repeats (key, event_id, type, dropped_by, received_at)
      SELECT 'old', n, 'call.hangup', 'redis', ${OLD} FROM generate_series(0, ${PRUNE_BATCH}) AS n;
    INSERT INTO event_repeats (key, event_id, type, dropped_by, received_at) VALUES ('new', '', 'call.hangup', 'redis', now());
    INSERT INTO repairs (kind, subject, evidence, repaired_at)
      VALUES ('lost_event', 'test old', '{}', ${OLD}), ('lost_event', 'test new', '{}', now()), ('ghost', 'test rare', '{}', ${OLD});
    INSERT INTO alerts (kind, subject, message, raised_at, cleared_at) VALUES ('test', 'cleared', '', ${OLD}, ${OLD}), ('test', 'open', '', ${OLD}, NULL);
    INSERT INTO api_keys (id, name, secret_sha256, expires_at) VALUES ('old', 'expired', 'old', ${OLD})`);
  expect([await prune(rig.context.db, 30), await prune(rig.context.db, 30)]).toEqual(['more', 'done']);
  const left = await rig.sql(`
    SELECT key COLLATE "default" AS name FROM event_repeats UNION ALL SELECT subject FROM repairs WHERE subject LIKE 'test %'
    UNION ALL SELECT subject FROM alerts WHERE kind = 'test' UNION ALL SELECT name FROM api_keys`);
  expect(left.map(({ name }) => name).sort()).toEqual(['new', 'open', 'test', 'test new', 'test rare']);
});
