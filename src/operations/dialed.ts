import { answersOfCall } from '../calls/answers';
import type { Script } from '../conversation/script';
import type { Tariff } from '../conversation/pricing';
import { type Db, firstRow, rows } from '../platform/db';
import type { Micros } from '../platform/money';

export interface DialedCall {
  phone: string;
  controlId: string | null;
  outcome: string;
  price: Micros;
  answers: Record<string, string>;
  script: Script;
  tariff: Tariff;
}

export function callsDialedSince(db: Db, since: Date): Promise<DialedCall[]> {
  return rows(
    db,
    `SELECT phone, control_id AS "controlId", outcome, price, script, tariff, ${answersOfCall('calls.id')} AS answers
     FROM calls WHERE placed AND dialed_at >= $1`,
    [since],
  );
}

export async function scriptOfLiveCall(db: Db, phone: string): Promise<Script | undefined> {
  const sql = 'SELECT script FROM calls WHERE phone = $1 AND settled_at IS NULL';
  return (await firstRow<{ script: Script }>(db, sql, [phone]))?.script;
}
