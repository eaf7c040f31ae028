import type { Context } from '../context';
import { post } from '../ledger/postings';
import { ratesFor } from '../ledger/rates';
import { notify, type TenantEvent } from '../notifications/notify';
import { lock, rows, transaction, type Tx } from '../platform/db';
import { formatUsd } from '../platform/money';
import { readKeywords } from './keywords';
import { keywordOf, type Matched, queueReplies } from './replies';
import { MESSAGE, type Message } from './store';
import { findSuspectedDuplicates, fingerprintOf } from './suspected-duplicates';

const BATCH = 500;

type Handled = Matched & { fingerprint: string };

/** Charges, forwards and answers a tenant's oldest unhandled texts, in one transaction. Safe to run twice. */
export function handleBatch(context: Context, tenantId: string): Promise<'more' | 'done'> {
  return transaction(context.db, async (tx) => {
    // Suspected duplicates and reply caps depend on the batches before, so a tenant's never overlap.
    await lock(tx, `inbox:${tenantId}`);
    // A flood outruns the planner's statistics, and a plan made for an empty table would scan a full one.
    await tx.query('SET LOCAL enable_seqscan = off');
    const batch = await rows<Message>(
      tx,
      `SELECT ${MESSAGE} FROM messages WHERE tenant_id = $1 AND handled_at IS NULL ORDER BY seq LIMIT ${BATCH}`,
      [tenantId],
    );
    if (batch.length === 0) return 'done';

    const messages = await assess(context, tx, tenantId, batch);
    await markHandled(tx, messages);
    await queueReplies(tx, tenantId, messages, context.settings.RINGTRUE_REPLIES_PER_SENDER);
    await notify(tx, tenantId, messages.map(announcementOf));
    // Last, because it locks the wallet that the tenant's calls are waiting for.
    await post(
      tx,
      messages.map(({ id, price }) => ({
        key: `message:${id}`,
        tenantId,
        kind: 'message',
        debit: 'wallet',
        credit: 'revenue',
        amount: price,
        subject: id,
      })),
    );
    return batch.length === BATCH ? 'more' : 'done';
  });
}

async function assess({ redis }: Context, tx: Tx, tenantId: string, batch: Message[]): Promise<Handled[]> {
  const printed = batch.map((message) => ({
    ...message,
    at: message.receivedAt,
    fingerprint: fingerprintOf(message),
  }));
  const firsts = await findSuspectedDuplicates(tx, redis, tenantId, printed);
  const keywords = await readKeywords(tx, tenantId);
  const rates = await ratesFor(tx, tenantId, [...new Set(batch.map(({ to }) => to))]);
  return printed.map((message) => {
    const duplicateOf = firsts.get(message.id) ?? null;
    const perPart = duplicateOf || message.unowned ? 0 : (rates.get(message.to)?.perSms ?? 0);
    return { ...message, ...keywordOf(message, keywords), duplicateOf, price: perPart * message.parts };
  });
}

async function markHandled(tx: Tx, messages: Handled[]): Promise<void> {
  await rows(
    tx,
    `UPDATE messages SET handled_at = clock_timestamp(), fingerprint = decode(given.fingerprint, 'hex'),
       twin_of = given.twin_of, keyword = given.keyword, price = given.price
     FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[]) AS given (id, fingerprint, twin_of, keyword, price)
     WHERE messages.id = given.id`,
    (['id', 'fingerprint', 'duplicateOf', 'keyword', 'price'] as const).map((field) =>
      messages.map((message) => message[field]),
    ),
  );
}

function announcementOf(message: Message): TenantEvent {
  const { id, from, to, text, parts, media, keyword, receivedAt, price, duplicateOf } = message;
  const data = { id, from, to, text, parts, media, keyword };
  return {
    type: 'message.received',
    key: id,
    data: { ...data, received_at: receivedAt.toISOString(), cost: formatUsd(price), twin_of: duplicateOf },
  };
}
