import { rebook } from '../ledger/call-charges';
import { lockFunds, post, type Posting } from '../ledger/postings';
import type { Tx } from '../platform/db';
import type { OutgoingText, TextState } from './outgoing';

/** The carrier is known to have passed it on. */
const CHARGEABLE = new Set<TextState>(['sent', 'delivered', 'unconfirmed', 'undelivered']);

/**
 * Brings what one tenant's texts were charged to what their states call for, and returns them with the new amounts.
 * What the funds cannot cover is written off: only inbound texts take a balance below zero.
 */
export async function chargeTexts(tx: Tx, tenantId: string, texts: OutgoingText[]): Promise<OutgoingText[]> {
  const priceOf = ({ state, parts, perPart }: OutgoingText): number =>
    CHARGEABLE.has(state) ? parts * perPart : 0;
  const isBooked = (text: OutgoingText): boolean => text.charged + text.writtenOff === priceOf(text);
  if (texts.every(isBooked)) return texts;

  let { available } = await lockFunds(tx, tenantId);
  const postings: Posting[] = [];
  const booked = texts.map((text) => {
    if (isBooked(text)) return text;
    const after = rebook(text, priceOf(text), available);
    const subject = `text:${text.id}`;
    const common = { tenantId, credit: 'revenue', subject } as const;
    available -= after.charged - text.charged;
    postings.push(
      {
        ...common,
        key: `${subject}:${text.revision}`,
        kind: text.revision === 0 ? 'message' : 'correction',
        debit: 'wallet',
        amount: after.charged - text.charged,
      },
      {
        ...common,
        key: `write_off:${subject}:${text.revision}`,
        kind: 'write_off',
        debit: 'written_off',
        amount: after.writtenOff - text.writtenOff,
      },
    );
    return { ...text, ...after, revision: text.revision + 1 };
  });
  await post(tx, postings);
  return booked;
}
