import { CALLER_ID, phone, phones } from '../support/phones';
import { runSql } from '../support/database';
import { LISTENER, withRig } from '../support/rig';
import { until } from '../support/wait';

const HISTORY = 20_000;

/** Settled calls with an event each. `campaign`, `line` and `at` are SQL in terms of n. */
const history = (prefix, campaign, line, at) => `
  INSERT INTO calls (id, tenant_id, campaign_id, line, phone, caller_id, script, tariff, hold, admitted_at, dialed_at, settled_at, outcome)
  SELECT '${prefix}' || n, 'default', ${campaign}, ${line}, '+999' || n, '${CALLER_ID}', '{}', '{}', 0, ${at}, ${at}, ${at}, 'busy'
  FROM generate_series(1, ${HISTORY}) n;
  INSERT INTO events SELECT '${prefix}' || n, n, 'call.machine.detection.ended', ${at}, ${at}, false, '${prefix}' || n, 'main', '{"kind": "verdict"}', ''
  FROM generate_series(1, ${HISTORY}) n`;

/** A connection reports its reads when it closes. */
async function rowsRead(url) {
  const others = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`;
  await until(async () => (await runSql(url, others)).length === 0, 'the connections to close');
  const read = await runSql(
    url,
    `SELECT relname AS name, seq_tup_read AS rows FROM pg_stat_user_tables WHERE relname IN ('calls', 'events')
     UNION ALL SELECT indexrelname, idx_tup_read FROM pg_stat_user_indexes WHERE relname IN ('calls', 'events')`,
  );
  return new Map(read.map(({ name, rows }) => [name, Number(rows)]));
}

test("a call does not read through its campaign's history, even when the statistics say that there is none", () =>
  withRig({ behaviour: { everyCallee: LISTENER } }, async (rig) => {
    const url = rig.env.DATABASE_URL;
    const id = await rig.start(phones(12), { start_at: '2999-01-01T00:00:00Z' });
    let before;
    await rig.restart(async () => {
      // What Postgres knows of: single calls through the API, until two days ago. Then came the long campaign.
      await runSql(
        url,
        `ALTER TABLE calls SET (autovacuum_enabled = off);
         ALTER TABLE events SET (autovacuum_enabled = off);
         SET session_replication_role = replica;
         ${history('single', "'single' || n", '2', "now() - interval '3 days' + n * interval '1 s'")};
         ANALYZE calls, events;
         ${history('long', `'${id}'`, 'n + 1000', "now() - interval '10 hours' + n * interval '1 s'")};
         UPDATE campaigns SET start_at = NULL`,
      );
      before = await rowsRead(url);
    });
    await rig.api.send('POST', `/campaigns/${id}/pause`);
    await rig.api.send('POST', `/campaigns/${id}/resume`);
    await rig.finished(id);
    const contacts = await rig.api.list(`/campaigns/${id}/contacts`);
    expect(contacts.map(({ outcome }) => outcome)).toEqual(phones(12).map(() => 'delivered'));
    expect(await rig.api.list('/calls', { phone: phone(3) })).toHaveLength(1);

    await rig.restart(async () => {
      const read = [...(await rowsRead(url))].map(([name, rows]) => [name, rows - before.get(name)]);
      expect(read.filter(([, rows]) => rows >= HISTORY)).toEqual([]);
    });
  }));
