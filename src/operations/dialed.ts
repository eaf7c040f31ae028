import type { Script } from '../conversation/script';
import type { Tariff } from '../conversation/pricing';
import { type Db, rows } from '../platform/db';
import type { Micros } from '../platform/money';

export interface DialedCall {
  phone: string;
  controlId: string | null;
  outcome: string;
  price: Micros;
  script: Script;
  tariff: Tariff;
}

export function callsDialedSince(db: Db, since: Date): Promise<DialedCall[]> {
  return rows(
    db,
    'SELECT phone, control_id AS "controlId", outcome, price, script, tariff FROM calls WHERE placed AND dialed_at >= $1',
    [since],
  );
}
