import { rows, type Tx } from '../platform/db';
import type { Micros } from '../platform/money';

/** The caller has locked the tenant's funds, and has seen that they cover these. */
export async function holdForTexts(
  tx: Tx,
  tenantId: string,
  texts: { id: number; hold: Micros }[],
): Promise<void> {
  const held = texts.filter(({ hold }) => hold > 0);
  if (held.length === 0) return;
  await rows(
    tx,
    'INSERT INTO ledger_text_holds (tenant_id, text_id, amount) SELECT $1, * FROM unnest($2::bigint[], $3::bigint[])',
    [tenantId, held.map(({ id }) => id), held.map(({ hold }) => hold)],
  );
}

/** Belongs in the transaction that posts the charges, so that the funds are never free in between. */
export async function releaseTextHolds(tx: Tx, texts: { id: number }[]): Promise<void> {
  await rows(tx, 'DELETE FROM ledger_text_holds WHERE text_id = ANY ($1)', [texts.map(({ id }) => id)]);
}
