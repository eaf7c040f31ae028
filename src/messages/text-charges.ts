import { rebook } from '../ledger/call-charges';
import { lockFunds, post, type Posting } from '../ledger/postings';
import { releaseTextHolds } from '../ledger/text-holds';
import type { Tx } from '../platform/db';
import type { Micros } from '../platform/money';
import type { OutgoingText, TextState } from './outgoing';

/** How long funds are held for a text that has no final report. It is then settled as it stands. */
const HOLD_MS = 10 * 60_000;
const AWAITS_REPORT = new Set<TextState>(['sending', 'unknown', 'sent']);
const PASSED_ON = new Set<TextState>(['sent', 'delivered', 'unconfirmed', 'undelivered']);

export const holdsLapseBefore = (): Date => new Date(Date.now() - HOLD_MS);

/** A text costs once the carrier has passed it on, unless it failed and the carrier asks nothing for it. */
function priceOf({ state, parts, perPart, carrierCost }: OutgoingText): Micros {
  return PASSED_ON.has(state) && !(state === 'undelivered' && carrierCost === 0) ? parts * perPart : 0;
}

/**
 * Turns the holds of one tenant's texts into charges, or corrects these after a late report, and returns the texts with
 * the new amounts. What the funds cannot cover is written off: only inbound texts take a balance below zero.
 */
export async function settleTexts(tx: Tx, tenantId: string, texts: OutgoingText[]): Promise<OutgoingText[]> {
  const lapse = holdsLapseBefore();
  const isDue = (text: OutgoingText): boolean =>
    text.hold > 0
      ? !AWAITS_REPORT.has(text.state) || (text.sentAt ?? lapse) <= lapse
      : text.charged + text.writtenOff !== priceOf(text);
  if (!texts.some(isDue)) return texts;

  await releaseTextHolds(tx, texts.filter(isDue));
  let { available } = await lockFunds(tx, tenantId);
  const postings: Posting[] = [];
  const booked = texts.map((text) => {
    if (!isDue(text)) return text;
    if (text.charged + text.writtenOff === priceOf(text)) return { ...text, hold: 0 };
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
    return { ...text, ...after, hold: 0, revision: text.revision + 1 };
  });
  await post(tx, postings);
  return booked;
}
