import { notify, type TenantEvent } from '../notifications/notify';
import { rows, type Tx } from '../platform/db';
import { formatUsd } from '../platform/money';
import { learnFrom } from './held-senders';
import { OUTGOING_TEXT, type OutgoingText, saveTexts } from './outgoing';
import { settleTexts } from './text-charges';

export type TextId = Pick<OutgoingText, 'id' | 'tenantId'>;

/** Locks those of these texts that have been sent, or that a contact still waits for. */
export function lockTexts(tx: Tx, ids: number[]): Promise<OutgoingText[]> {
  return rows(
    tx,
    `SELECT ${OUTGOING_TEXT} FROM outgoing_texts
     WHERE id = ANY ($1) AND (state || '' NOT IN ('queued', 'withheld') OR awaited) ORDER BY id FOR UPDATE`,
    [ids],
  );
}

/**
 * Writes back one tenant's locked texts, and brings the ledger and the held numbers into line. Returns the numbers
 * that this has freed.
 */
export async function bookTexts(
  tx: Tx,
  tenantId: string,
  before: OutgoingText[],
  after: OutgoingText[],
): Promise<string[]> {
  const freed = await learnFrom(tx, tenantId, after);
  const settled = await settleTexts(tx, tenantId, after);
  await saveTexts(
    tx,
    settled.filter((text, index) => text !== before[index]),
  );
  await notify(
    tx,
    tenantId,
    settled.filter((text, index) => text.state !== before[index]?.state).flatMap(finalityOf),
  );
  return freed;
}

const FINAL = ['delivered', 'unconfirmed', 'undelivered', 'failed', 'blocked'] as const;

function finalityOf(outgoing: OutgoingText): TenantEvent[] {
  const { id, kind, from, to, text, cause, reason, parts, line } = outgoing;
  const state = FINAL.find((one) => one === outgoing.state);
  if (!state) return [];
  const data = { id, kind, from, to, text, state, cause, reason, parts, line };
  return [
    {
      type: 'message.finalized',
      key: `${id}:${state}`,
      data: { ...data, campaign_id: outgoing.campaignId, cost: formatUsd(outgoing.charged) },
    },
  ];
}
