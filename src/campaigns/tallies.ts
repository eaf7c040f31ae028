import type { Pool } from 'pg';
import { oneRow, rows, transaction } from '../platform/db';

const BLOCKS_PER_TURN = 100;

const current = (table: string, count: string): string => `
  SELECT * FROM ${table} WHERE campaign_id = $1 AND block NOT IN (SELECT block FROM stale)
  UNION ALL SELECT counted.* FROM stale, ${count}($1, stale.block) counted`;

/**
 * SQL for `of_contacts`, `of_calls` and `of_texts`, the tallies of campaign $1 as they are now: the kept count of each block that
 * has not changed, and a new count of each that has.
 */
export const WITH_TALLIES = `
  WITH stale AS MATERIALIZED (SELECT DISTINCT block FROM stale_tallies WHERE campaign_id = $1),
  of_contacts AS (${current('contact_tallies', 'count_contacts')}),
  of_calls AS (${current('call_tallies', 'count_calls')}),
  of_texts AS (${current('text_tallies', 'count_texts')})`;

/** Counts some of a campaign's changed blocks again and keeps the result. Totals are right without this, only slower. */
export async function keepTallies(db: Pool, campaignId: string): Promise<'more' | undefined> {
  return transaction(db, async (tx) => {
    const { mine } = await oneRow<{ mine: boolean }>(
      tx,
      'SELECT pg_try_advisory_xact_lock(hashtextextended($1, 0)) AS mine',
      [`tallies:${campaignId}`],
    );
    if (!mine) return undefined;
    // One statement has one snapshot, so it removes exactly the marks of the changes that it counts.
    const blocks = await rows(
      tx,
      `WITH stale AS MATERIALIZED (
         SELECT DISTINCT block FROM stale_tallies WHERE campaign_id = $1 ORDER BY block LIMIT ${BLOCKS_PER_TURN}
       ),
       marks AS (DELETE FROM stale_tallies WHERE campaign_id = $1 AND block = ANY (ARRAY(TABLE stale))),
       old_contacts AS (DELETE FROM contact_tallies WHERE campaign_id = $1 AND block = ANY (ARRAY(TABLE stale))),
       old_calls AS (DELETE FROM call_tallies WHERE campaign_id = $1 AND block = ANY (ARRAY(TABLE stale))),
       old_texts AS (DELETE FROM text_tallies WHERE campaign_id = $1 AND block = ANY (ARRAY(TABLE stale))),
       new_texts AS (INSERT INTO text_tallies SELECT c.* FROM stale, count_texts($1, stale.block) c),
       new_contacts AS (INSERT INTO contact_tallies SELECT c.* FROM stale, count_contacts($1, stale.block) c),
       new_calls AS (INSERT INTO call_tallies SELECT c.* FROM stale, count_calls($1, stale.block) c)
       TABLE stale`,
      [campaignId],
    );
    return blocks.length === BLOCKS_PER_TURN ? 'more' : undefined;
  });
}
