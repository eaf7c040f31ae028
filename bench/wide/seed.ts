import type { Pool } from 'pg';
import { keepTallies } from '../../src/campaigns/tallies';
import { keepUsage } from '../../src/ledger/usage';
import { rows, transaction } from '../../src/platform/db';
import { waitFor } from '../rig/processes';
import { FICTIONAL_NUMBERS, nthPhone } from '../rig/ringtrue';
import type { Subjects } from './subjects';

const PHONES = Array.from({ length: FICTIONAL_NUMBERS }, (_none, n) => nthPhone(n));
const PHONE = `phones[1 + n % ${FICTIONAL_NUMBERS}]`;
/** The numbers from 1 to $1, and the numbers to ring. */
const SERIES = `generate_series(1, $1::integer) AS n, (SELECT '{${PHONES.join()}}'::text[] AS phones) fictional`;

// Ten a second, until an hour ago.
const SHIFT = "(interval '1 hour' + ($1 - n) * interval '100 ms')";
const CALL_ID = "'call_' || left(md5(n::text), 20)";
/** The numbers, each beside the call that it copies: one of the two of campaign $2. */
const COPIES = `${SERIES}, (SELECT * FROM calls WHERE campaign_id = $2 AND line < 10) model`;
const OF_MODEL = 'WHERE model.line = 2 + n % 2';

const CALLS = `
  INSERT INTO calls (id, tenant_id, campaign_id, line, phone, caller_id, script, tariff, hold, channel_limit, admitted_at,
    dialed_at, control_id, leg_id, session_id, settled_at, revision, outcome, reason, answered_at, ended_at, talk_secs, price,
    carrier_cost)
  SELECT ${CALL_ID}, tenant_id, campaign_id, n + 10, ${PHONE}, caller_id, script, tariff, hold, channel_limit,
    admitted_at - ${SHIFT}, dialed_at - ${SHIFT}, 'v3:' || n, 'leg-' || n, 'session-' || n, settled_at - ${SHIFT}, 1, outcome,
    reason, answered_at - ${SHIFT}, ended_at - ${SHIFT}, talk_secs, price, carrier_cost
  FROM ${COPIES} ${OF_MODEL}`;
const CONTACTS = `
  INSERT INTO contacts (campaign_id, line, phone, cells, state, outcome)
  SELECT $2, n + 10, ${PHONE}, jsonb_build_array(${PHONE}, n::text), 'done', outcome FROM ${COPIES} ${OF_MODEL}`;
const EVENTS = `
  INSERT INTO events (key, event_id, type, occurred_at, received_at, recovered, call_id, leg, meaning, body)
  SELECT lpad(n::text, 8, '0') || type, n || type, type, occurred_at - ${SHIFT}, received_at - ${SHIFT}, false, ${CALL_ID},
    leg, meaning, '{}'
  FROM ${COPIES} JOIN events ON call_id = model.id ${OF_MODEL} ORDER BY n`;
const COMMANDS = `
  INSERT INTO call_commands (call_id, step, sends, first_sent_at, last_sent_at, result)
  SELECT ${CALL_ID}, step, sends, first_sent_at - ${SHIFT}, last_sent_at - ${SHIFT}, result
  FROM ${COPIES} JOIN call_commands ON call_id = model.id ${OF_MODEL} ORDER BY 1`;
/** Copies of text $2. */
const TEXTS = `
  INSERT INTO messages (id, tenant_id, unowned, from_phone, to_phone, text, media, parts, carrier_replied, received_at,
    handled_at, fingerprint, price)
  SELECT 'text_' || n, tenant_id, false, ${PHONE}, to_phone, text, media, parts, false, received_at - ${SHIFT},
    received_at - ${SHIFT}, sha256(n::text::bytea), 4000
  FROM ${SERIES}, messages WHERE id = $2`;
const CHARGES = `
  INSERT INTO ledger_postings (key, tenant_id, kind, debit, credit, amount, subject, posted_at)
  SELECT kind || ':' || id, tenant_id, kind, 'wallet', 'revenue', price, id, at FROM (
    SELECT 'call' AS kind, id, tenant_id, price, settled_at AS at FROM calls WHERE id LIKE 'call\\_%' AND price > 0
    UNION ALL SELECT 'message', id, tenant_id, price, handled_at FROM messages WHERE id LIKE 'text\\_%'
  ) charged ORDER BY at`;
/** No country has the code 999. */
const OPT_OUTS = `
  INSERT INTO do_not_call (phone, tenant_id, source)
  SELECT '+999' || lpad(n::text, 8, '0'), 'default', 'import' FROM generate_series(1, $1::integer) AS n`;

/** Building a table's indexes afterwards is several times quicker than keeping them up row by row. */
function fill(
  db: Pool,
  table: string,
  text: string,
  values: unknown[],
  { triggers = false } = {},
): Promise<void> {
  return transaction(db, async (tx) => {
    await tx.query(`LOCK ${table}; SET LOCAL maintenance_work_mem = '256MB'`);
    if (!triggers) await tx.query('SET LOCAL session_replication_role = replica');
    const { rows: indexes } = await tx.query<{ name: string; definition: string }>(
      `SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid) AS definition
       FROM pg_index WHERE indrelid = $1::regclass AND NOT indisunique`,
      [table],
    );
    for (const { name } of indexes) await tx.query(`DROP INDEX ${name}`);
    await tx.query(text, values);
    for (const { definition } of indexes) await tx.query(definition);
  });
}

/** Adds `count` each of calls, texts and do-not-call entries. A call has its contact and its whole log, with empty bodies. */
export async function seed(db: Pool, count: number, subjects: Subjects): Promise<void> {
  const copies = [count, subjects.campaigns];
  await fill(db, 'events', EVENTS, copies);
  await Promise.all([fill(db, 'call_commands', COMMANDS, copies), fill(db, 'contacts', CONTACTS, copies)]);
  await Promise.all([
    fill(db, 'calls', CALLS, copies),
    fill(db, 'messages', TEXTS, [count, subjects.messages]).then(() =>
      fill(db, 'do_not_call', OPT_OUTS, [count]),
    ),
  ]);
  await fill(db, 'ledger_postings', CHARGES, [], { triggers: true });
  await db.query(`
    INSERT INTO stale_tallies SELECT DISTINCT campaign_id, line / 1000 FROM contacts;
    INSERT INTO stale_usage SELECT DISTINCT tenant_id, date_bin('15 minutes', admitted_at, 'epoch') FROM calls`);
  await db.query('VACUUM ANALYZE');
  // A worker would have counted these rows as they came.
  while ((await keepUsage(db)) === 'more');
  await waitFor('the totals to be counted', async () => {
    const stale = await rows<{ id: string }>(db, 'SELECT DISTINCT campaign_id AS id FROM stale_tallies');
    for (const { id } of stale) await keepTallies(db, id);
    return stale.length === 0;
  });
}
