import { randomUUID } from 'node:crypto';
import { lockFunds } from '../ledger/postings';
import { ratesFor } from '../ledger/rates';
import { holdForTexts } from '../ledger/text-holds';
import { wishesOf } from '../permission/may-contact';
import { rows, type Tx } from '../platform/db';
import { ERASED } from '../platform/erasure';
import type { Micros } from '../platform/money';
import { DEFAULT_TENANT, getTenant, type Tenant } from '../tenants/tenants';
import { because, STALE_HOURS, type TextCause } from './causes';
import type { Probing } from './held-senders';
import { OUTGOING_TEXT, type OutgoingText, saveTexts } from './outgoing';
import { MAX_PARTS, partsOf } from './parts';

type Due = OutgoingText & { optedOut: boolean; awaitsReview: boolean; ownNumber: boolean };

/** Why a reply may not go. `price` is undefined if there is no rate. */
function objectionTo(text: Due, tenant: Tenant, price: Micros | undefined, funds: Micros): TextCause | null {
  if (text.to === ERASED) return 'erased';
  if (Date.now() - text.queuedAt.getTime() > STALE_HOURS * 3_600_000) return 'stale';
  if (text.parts > MAX_PARTS) return 'too_long';
  if (!text.ownNumber) return 'not_own_number';
  if (text.kind === 'confirmation') return text.optedOut ? null : 'opt_out_lifted';
  if (text.optedOut) return 'do_not_call';
  if (text.awaitsReview) return 'awaits_review';
  if (tenant.state !== 'active') return 'tenant_not_active';
  if (price === undefined) return tenant.prepaid ? 'no_rate' : null;
  return price > funds ? 'out_of_funds' : null;
}

/**
 * Takes a tenant's next automatic replies, and leaves each as 'withheld', as waiting for a held number, or as 'sending'
 * with its funds held. Nobody else takes them after that.
 */
export async function claimReplies(
  tx: Tx,
  tenantId: string,
  probing: Probing,
  limit: number,
): Promise<OutgoingText[]> {
  const due = await rows<Due>(
    tx,
    `SELECT ${OUTGOING_TEXT}, ${wishesOf('$1', 'outgoing_texts.to_phone')},
       coalesce((SELECT tenant_id FROM tenant_numbers WHERE phone = from_phone COLLATE "default"), $2) = $1 AS "ownNumber"
     FROM outgoing_texts WHERE state = 'queued' AND tenant_id = $1 AND waits_for IS NULL AND due_at <= now()
     ORDER BY waits_for, kind = 'campaign', due_at LIMIT $3 FOR UPDATE SKIP LOCKED`,
    [tenantId, DEFAULT_TENANT, limit],
  );
  if (due.length === 0) return [];
  const tenant = await getTenant(tx, tenantId);
  const rates = await ratesFor(
    tx,
    tenantId,
    due.map(({ to }) => to),
  );
  const measured = due.map((text) => ({ ...text, parts: partsOf(text.text) }));

  let funds = Math.max(0, (await lockFunds(tx, tenantId)).available);
  const claimed = measured.map((text): OutgoingText => {
    const perPart = rates.get(text.to)?.perSms;
    const price = perPart && perPart * text.parts;
    const held = probing.holdOn(text);
    // Funds are looked at when the text's turn has come.
    const objection = objectionTo(text, tenant, price, held ? Infinity : funds);
    if (objection) return { ...text, ...because(objection), state: 'withheld' };
    if (held) return { ...text, cause: held.cause, reason: held.reason, waitsFor: held.id };

    probing.send(text);
    const hold = Math.min(price ?? 0, funds);
    funds -= hold;
    const send = { sentAt: new Date(), reference: randomUUID(), perPart: perPart ?? 0, hold };
    return { ...text, ...send, state: 'sending', cause: null, reason: null, carrierCost: null };
  });
  await holdForTexts(tx, tenantId, claimed);
  await saveTexts(tx, claimed);
  return claimed;
}
