import type { Pool } from 'pg';
import { lockFunds } from '../ledger/postings';
import { ratesFor } from '../ledger/rates';
import { oneRow, rows, transaction } from '../platform/db';
import type { Micros } from '../platform/money';
import { onDoNotCall } from '../permission/do-not-call';
import { DEFAULT_TENANT, getTenant, type Tenant } from '../tenants/tenants';
import { OUTGOING_TEXT, type OutgoingText, saveTexts } from './outgoing';
import { MAX_PARTS, partsOf } from './parts';

const BATCH = 20;
/** As long as Telnyx's own queue keeps a text. */
const MAX_WAIT_HOURS = 4;

type Due = OutgoingText & { optedOut: boolean; ownNumber: boolean };

/** Why a text may not go. `price` is undefined if there is no rate. */
function objectionTo(text: Due, tenant: Tenant, price: Micros | undefined, funds: Micros): string | null {
  if (Date.now() - text.queuedAt.getTime() > MAX_WAIT_HOURS * 3_600_000)
    return [`it could not be sent within ${MAX_WAIT_HOURS} hours`, text.reason].filter(Boolean).join(': ');
  if (text.parts > MAX_PARTS) return `it is longer than ${MAX_PARTS} parts`;
  if (!text.ownNumber) return "the sending number is not the tenant's";
  if (text.kind === 'confirmation') return text.optedOut ? null : 'the opt-out has been lifted';
  if (text.optedOut) return 'on the do-not-call list';
  if (tenant.state !== 'active')
    return `the tenant is ${tenant.state === 'new' ? 'not active yet' : tenant.state}`;
  if (price === undefined) return tenant.prepaid ? 'no rate for this destination' : null;
  return price > Math.max(0, funds) ? 'out of funds' : null;
}

/** Takes a tenant's next due texts, and commits each as 'sending' or 'withheld'. Nobody else takes them after that. */
export function claimTexts(db: Pool, tenantId: string): Promise<OutgoingText[]> {
  return transaction(db, async (tx) => {
    const due = await rows<Due>(
      tx,
      `SELECT ${OUTGOING_TEXT}, ${onDoNotCall('$1', 'to_phone')} AS "optedOut",
         coalesce((SELECT tenant_id FROM tenant_numbers WHERE phone = from_phone COLLATE "default"), $2) = $1 AS "ownNumber"
       FROM outgoing_texts WHERE state = 'queued' AND tenant_id = $1 AND due_at <= now()
       ORDER BY kind = 'campaign', due_at LIMIT ${BATCH} FOR UPDATE SKIP LOCKED`,
      [tenantId, DEFAULT_TENANT],
    );
    if (due.length === 0) return [];
    const tenant = await getTenant(tx, tenantId);
    const rates = await ratesFor(
      tx,
      tenantId,
      due.map(({ to }) => to),
    );
    const measured = due.map((text) => ({ ...text, parts: partsOf(text.text) }));
    const { available } = await lockFunds(tx, tenantId);
    const { underWay } = await oneRow<{ underWay: Micros }>(
      tx,
      `SELECT coalesce(sum(parts * per_part), 0) AS "underWay" FROM outgoing_texts WHERE state = 'sending' AND tenant_id = $1`,
      [tenantId],
    );

    let funds = available - underWay;
    const claimed = measured.map((text): OutgoingText => {
      const perPart = rates.get(text.to)?.perSms;
      const reason = objectionTo(text, tenant, perPart && perPart * text.parts, funds);
      if (reason) return { ...text, state: 'withheld', reason };
      funds -= (perPart ?? 0) * text.parts;
      return { ...text, state: 'sending', reason: null, sentAt: new Date(), perPart: perPart ?? 0 };
    });
    await saveTexts(tx, claimed);
    return claimed;
  });
}
