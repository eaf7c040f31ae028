import { type Db, oneRow, rows, type Tx } from '../platform/db';
import type { Micros } from '../platform/money';
import { watchWallet } from './alert-levels';

export type Account = 'wallet' | 'funding' | 'revenue' | 'written_off';

export const POSTING_KINDS = ['call', 'correction', 'write_off', 'message', 'top_up', 'adjustment'] as const;

export interface Posting {
  /** A key is posted once, however often it is sent. */
  key: string;
  tenantId: string;
  kind: (typeof POSTING_KINDS)[number];
  debit: Account;
  credit: Account;
  /** A negative amount moves the other way, and zero posts nothing. */
  amount: Micros;
  subject: string;
  reason?: string;
}

/** Returns the keys that were new. */
export async function post(db: Db, postings: Posting[]): Promise<string[]> {
  const moves = postings
    .filter(({ amount }) => amount !== 0)
    .map((move) =>
      move.amount > 0 ? move : { ...move, debit: move.credit, credit: move.debit, amount: -move.amount },
    );
  if (moves.length === 0) return [];
  const posted = await rows<{ key: string; tenantId: string; debit: Account }>(
    db,
    `INSERT INTO ledger_postings (key, tenant_id, kind, debit, credit, amount, subject, reason)
     SELECT * FROM json_to_recordset($1) AS posting (key text, "tenantId" text, kind text, debit ledger_account,
       credit ledger_account, amount bigint, subject text, reason text)
     ON CONFLICT (key) DO NOTHING
     RETURNING key, tenant_id AS "tenantId", debit`,
    [JSON.stringify(moves)],
  );
  const charged = posted.filter(({ debit }) => debit === 'wallet').map(({ tenantId }) => tenantId);
  for (const tenantId of new Set(charged)) await watchWallet(db, tenantId);
  return posted.map(({ key }) => key);
}

export interface Funds {
  balance: Micros;
  held: Micros;
  /** What new calls and texts may hold. It has no bound for a postpaid tenant. */
  available: Micros;
}

export async function readFunds(db: Db, tenantId: string): Promise<Funds> {
  const { balance, held, prepaid } = await oneRow<{ balance: Micros; held: Micros; prepaid: boolean }>(
    db,
    `SELECT balance, prepaid, held_funds($1) AS held
     FROM wallets JOIN tenants ON id = tenant_id WHERE tenant_id = $1`,
    [tenantId],
  );
  return { balance, held, available: prepaid ? balance - held : Infinity };
}

/** The funds, which nobody else can spend until the transaction ends. Lock contacts and calls before this, not after. */
export async function lockFunds(tx: Tx, tenantId: string): Promise<Funds> {
  await rows(tx, 'SELECT FROM wallets WHERE tenant_id = $1 FOR NO KEY UPDATE', [tenantId]);
  return readFunds(tx, tenantId);
}
