import { type Db, oneRow, rows } from '../platform/db';
import type { Micros } from '../platform/money';
import { pages } from '../platform/pages';
import type { Posting } from './postings';

/** From its start, up to but not including its end. Either may be open. */
export interface Period {
  from?: Date | undefined;
  to?: Date | undefined;
}

/** One movement of a tenant's balance. A charge is negative. */
export interface Entry {
  id: number;
  postedAt: Date;
  kind: Posting['kind'];
  subject: string;
  reason: string | null;
  amount: Micros;
}

const AMOUNT = `CASE WHEN credit = 'wallet' THEN amount ELSE -amount END`;
const OF_WALLET = `FROM ledger_postings WHERE tenant_id = $1 AND 'wallet' IN (debit, credit)`;
const SELECT_ENTRIES = `SELECT id, posted_at AS "postedAt", kind, subject, reason, ${AMOUNT} AS amount ${OF_WALLET}`;
// A Date would lose the microseconds, so a page goes on from a posting's id.
const timeOfPosting = (id: string, otherwise: string): string =>
  `coalesce((SELECT posted_at FROM ledger_postings WHERE id = ${id}), ${otherwise})`;

/** Newest first, from the one after `afterId`. */
export function listEntries(db: Db, tenantId: string, limit: number, afterId = '0'): Promise<Entry[]> {
  return rows(
    db,
    `${SELECT_ENTRIES} AND (posted_at, id) < (${timeOfPosting('$3', `'infinity'`)}, $3)
     ORDER BY posted_at DESC, id DESC LIMIT $2`,
    [tenantId, limit, afterId],
  );
}

const PAGE = 500;

/** A header, the opening balance, then each entry. The amounts add up to the last row's balance. */
export async function* statementRows(db: Db, tenantId: string, period: Period): AsyncGenerator<unknown[]> {
  const [from, to] = [period.from ?? '-infinity', period.to ?? 'infinity'];
  let { balance } = await oneRow<{ balance: Micros }>(
    db,
    `SELECT coalesce(sum(${AMOUNT}), 0) AS balance ${OF_WALLET} AND posted_at < $2`,
    [tenantId, from],
  );
  yield ['time', 'kind', 'reference', 'reason', 'amount', 'balance'];
  yield [period.from, 'opening_balance', null, null, BigInt(balance), BigInt(balance)];
  const entriesAfter = (last?: Entry): Promise<Entry[]> =>
    rows(
      db,
      `${SELECT_ENTRIES} AND (posted_at, id) > (${timeOfPosting('$4', '$2')}, $4) AND posted_at < $3
       ORDER BY posted_at, id LIMIT ${PAGE}`,
      [tenantId, from, to, last?.id ?? 0],
    );
  for await (const page of pages(PAGE, entriesAfter)) {
    for (const { postedAt, kind, subject, reason, amount } of page) {
      balance += amount;
      yield [postedAt, kind, subject, reason, BigInt(amount), BigInt(balance)];
    }
  }
}
