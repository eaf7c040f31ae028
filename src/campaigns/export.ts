import { type Db, rows } from '../platform/db';
import { formatUsd, type Micros } from '../platform/money';
import type { Campaign } from './store';

interface ContactResult {
  line: number;
  phone: string | null;
  cells: string[];
  outcome: string | null;
  reason: string | null;
  attempts: number;
  cost: Micros;
  key: string | null;
  answer: string | null;
}

const PAGE = 2000;

/** A header, then one row per row of the contact file, in its order. */
export async function* exportRows(db: Db, campaign: Campaign): AsyncGenerator<unknown[]> {
  const columns = campaign.columns ?? [];
  yield ['phone', 'outcome', 'attempts', 'key', 'cost', 'answer', 'reason', 'line', ...columns];
  for (let after = 0; ;) {
    const page = await rows<ContactResult>(
      db,
      `SELECT line, phone, cells, CASE WHEN state = 'done' THEN outcome END AS outcome, reason, tried.*
       FROM contacts, LATERAL (
         SELECT count(*) FILTER (WHERE placed) AS attempts, coalesce(sum(price), 0) AS cost, max(key) AS key, max(answer) AS answer
         FROM calls WHERE campaign_id = $1 AND calls.line = contacts.line
       ) tried
       WHERE campaign_id = $1 AND line > $2 ORDER BY line LIMIT ${PAGE}`,
      [campaign.id, after],
    );
    for (const { line, phone, cells, outcome, reason, attempts, cost, key, answer } of page) {
      yield [
        phone,
        outcome,
        attempts,
        key,
        formatUsd(cost),
        answer,
        reason,
        line,
        ...columns.map((_name, index) => cells[index]),
      ];
      after = line;
    }
    if (page.length < PAGE) return;
  }
}
