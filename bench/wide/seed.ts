import type { Pool } from 'pg';
import { keepTallies } from '../../src/campaigns/tallies';
import { rows, transaction } from '../../src/platform/db';
import { waitFor } from '../rig/processes';
import { FICTIONAL_NUMBERS, nthPhone } from '../rig/ringtrue';

const PHONES = Array.from({ length: FICTIONAL_NUMBERS }, (_none, n) => nthPhone(n));
const PHONE = `phones[1 + n % ${FICTIONAL_NUMBERS}]`;
/** The numbers from 1 to $1, and the numbers to ring. */
const SERIES = `generate_series(1, $1::integer) AS n, (SELECT '{${PHONES.join()}}'::text[] AS phones) fictional`;

// Ten calls a second, until an hour ago. The even ones were answered.
const AT = "now() - interval '1 hour' - ($1 - n) * interval '100 ms'";
const OUTCOME = "CASE WHEN n % 2 = 0 THEN 'delivered' ELSE 'busy' END";
const CALL_ID = "'call_' || left(md5(n::text), 20)";

type Statement = [text: string, values: unknown[]];

/** Building a table's indexes afterwards is several times quicker than keeping them up row by row. */
function fill(db: Pool, table: string, statements: Statement[], { triggers = false } = {}): Promise<void> {
  return transaction(db, async (tx) => {
    await tx.query(`LOCK ${table}; SET LOCAL maintenance_work_mem = '256MB'`);
    if (!triggers) await tx.query('SET LOCAL session_replication_role = replica');
    const { rows: indexes } = await tx.query<{ name: string; definition: string }>(
      `SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid) AS definition
       FROM pg_index WHERE indrelid = $1::regclass AND NOT indisunique`,
      [table],
    );
    for (const { name } of indexes) await tx.query(`DROP INDEX ${name}`);
    for (const [text, values] of statements) await tx.query(text, values);
    for (const { definition } of indexes) await tx.query(definition);
  });
}

/** A zone in which it is now this hour of the day. */
function zoneAt(hour: number): string {
  const behind = ((new Date().getUTCHours() - hour + 36) % 24) - 12;
  return `Etc/GMT${behind < 0 ? '' : '+'}${behind}`;
}

/** Untried contacts, of whom the first nine tenths are where it is midnight. */
function sleepingList(campaignId: string, count: number): Statement {
  return [
    `WITH zoned AS (UPDATE campaigns SET zone_groups = ARRAY[$3, $4] WHERE id = $2)
     INSERT INTO contacts (campaign_id, line, phone, cells, zones, state)
     SELECT $2, n + 10, ${PHONE}, jsonb_build_array(${PHONE}, n::text), CASE WHEN n > $1 * 0.9 THEN $3 ELSE $4 END, 'new' FROM ${SERIES}`,
    [count, campaignId, zoneAt(12), zoneAt(0)],
  ];
}

export interface Seeding {
  count: number;
  /** A finished campaign with an answered call, which the others are copied from. */
  finished: string;
  /** Drafts, each with the number of contacts to give it. */
  drafts: [id: string, contacts: number][];
}

/** Each call gets its contact, its charge, and the events of its start, its answer and its end, with empty bodies. */
export async function seed(db: Pool, { count, finished, drafts }: Seeding): Promise<void> {
  const model = '(SELECT * FROM calls WHERE campaign_id = $2 AND answered_at IS NOT NULL LIMIT 1) model';
  const { rows: meanings } = await db.query(
    "SELECT DISTINCT ON (type) type, meaning FROM events WHERE type IN ('call.initiated', 'call.answered', 'call.hangup')",
  );
  await db.query('DELETE FROM contacts WHERE campaign_id = ANY ($1)', [drafts.map(([id]) => id)]);
  const contacts = `
    INSERT INTO contacts (campaign_id, line, phone, cells, zones, state, outcome)
    SELECT $2, n + 10, ${PHONE}, jsonb_build_array(${PHONE}, n::text), 'America/New_York', 'done', ${OUTCOME} FROM ${SERIES}`;
  const calls = `
    INSERT INTO calls (id, tenant_id, campaign_id, line, phone, caller_id, script, tariff, hold, channel_limit, admitted_at,
      dialed_at, control_id, leg_id, session_id, settled_at, revision, outcome, answered_at, ended_at, talk_secs, price)
    SELECT ${CALL_ID}, tenant_id, campaign_id, n + 10, ${PHONE}, caller_id, script, tariff, hold, channel_limit, ${AT},
      ${AT}, 'v3:' || n, 'leg-' || n, 'session-' || n, ${AT} + interval '30 s', 1, ${OUTCOME},
      CASE WHEN n % 2 = 0 THEN ${AT} + interval '5 s' END, ${AT} + interval '30 s', (1 - n % 2) * 25, (1 - n % 2) * 7000
    FROM ${SERIES}, ${model}`;
  const events = `
    INSERT INTO events (key, event_id, type, occurred_at, received_at, recovered, call_id, leg, meaning, body)
    SELECT lpad(n::text, 8, '0') || type, n || type, type, ${AT}, ${AT}, false, ${CALL_ID}, 'main', meaning, '{}'
    FROM generate_series(1, $1::integer) AS n, jsonb_to_recordset($2) AS model (type text, meaning jsonb)
    WHERE n % 2 = 0 OR type <> 'call.answered'`;
  const postings = `
    INSERT INTO ledger_postings (key, tenant_id, kind, debit, credit, amount, subject, posted_at)
    SELECT 'seeded:' || n, 'default', 'call', 'wallet', 'revenue', 7000, ${CALL_ID}, ${AT} + interval '30 s'
    FROM generate_series(2, $1::integer, 2) AS n`;

  await Promise.all([
    fill(db, 'calls', [[calls, [count, finished]]]),
    fill(db, 'events', [[events, [count, JSON.stringify(meanings)]]]),
    fill(db, 'contacts', [
      [contacts, [count, finished]],
      ...drafts.map(([id, size]) => sleepingList(id, size)),
    ]),
    fill(db, 'ledger_postings', [[postings, [count]]], { triggers: true }),
  ]);
  await db.query('INSERT INTO stale_tallies SELECT DISTINCT campaign_id, line / 1000 FROM contacts');
  await db.query('VACUUM ANALYZE');
  // A worker would have counted these rows as they came.
  await waitFor('the totals to be counted', async () => {
    const stale = await rows<{ id: string }>(db, 'SELECT DISTINCT campaign_id AS id FROM stale_tallies');
    for (const { id } of stale) await keepTallies(db, id);
    return stale.length === 0;
  });
}
