import { z } from 'zod';
import { POSTING_KINDS } from '../../ledger/postings';
import { type Entry, listEntries, statementRows } from '../../ledger/statements';
import { NOT_IN_MARGIN, usageOf } from '../../ledger/usage';
import { type Charged, whatWasCharged } from '../../operations/charges';
import { formatUsd } from '../../platform/money';
import { fund, type Funding } from '../../ledger/funding';
import { time, usd } from '../fields';
import { numberedPageQuery, pageOf, toPage } from '../paging';
import { type Call, route } from '../route';
import { reportOfTenant, tenantReport } from './tenant-accounts';
import { amount, dayOrTime, oneLine, tenantIn } from './tenant-fields';
import { wakeTenant } from '../../scheduler/wake';

const fundingReport = tenantReport.extend({ result: z.enum(['applied', 'already_applied']) });

const ledgerEntry = z.object({
  id: z.int(),
  posted_at: time,
  kind: z.enum(POSTING_KINDS),
  reference: z
    .string()
    .describe('The call or message charged, or the reference of a top-up or an adjustment'),
  reason: z.string().nullable(),
  amount: usd.describe('Negative for a charge'),
  charged: z
    .object({
      what: z.enum(['call', 'sent_text', 'received_text']),
      phone: z.string().describe("The other party's number"),
      campaign: z.string().nullable(),
      campaign_name: z.string().nullable(),
    })
    .nullable()
    .describe('The call or text that it is for'),
});

const usageReport = z.object({
  calls: z.int(),
  talk_secs: z.int(),
  call_charges: usd,
  costed_calls: z.int().describe('Calls whose cost Telnyx has reported; only they count in the next two'),
  carrier_cost: usd,
  margin: usd,
  margin_leaves_out: z.array(z.string()).describe('What Telnyx bills besides'),
  charged_messages: z.int().describe('Less those that were refunded in the period'),
  message_charges: usd,
});

export type FundingReport = z.infer<typeof fundingReport>;
export type LedgerEntry = z.infer<typeof ledgerEntry>;
export type UsageReport = z.infer<typeof usageReport>;

const reference = oneLine(200).describe('Your own id for it. Sent again, it changes nothing.');
const period = z
  .object({ from: dayOrTime.optional(), to: dayOrTime.optional().describe('The first moment left out') })
  .refine(({ from, to }) => !from || !to || from < to, '`from` must be earlier than `to`');

async function applyFunding(call: Call<unknown, unknown>, funding: Funding): Promise<FundingReport> {
  const id = await tenantIn(call);
  const applied = await fund(call.context, id, funding);
  // Also for a repeat: the first request may have died between its commit and this.
  await wakeTenant(call.context, id);
  return { ...(await reportOfTenant(call.context, id)), result: applied ? 'applied' : 'already_applied' };
}

function show(
  { id, postedAt, kind, subject, reason, amount }: Entry,
  charged: Charged | undefined,
): LedgerEntry {
  return {
    id,
    posted_at: postedAt.toISOString(),
    kind,
    reference: subject,
    reason,
    amount: formatUsd(amount),
    charged: charged
      ? {
          what: charged.what,
          phone: charged.phone,
          campaign: charged.campaignId,
          campaign_name: charged.campaignName,
        }
      : null,
  };
}

export const tenantLedgerRoutes = [
  route({
    method: 'post',
    path: '/tenants/:id/topups',
    summary: "Add to a tenant's balance, once for each reference",
    access: 'operator',
    body: z.strictObject({
      amount: amount.refine((micros) => micros > 0, 'must be above 0; to take money out, adjust the balance'),
      reference,
    }),
    reply: fundingReport,
    handle: (call) => applyFunding(call, { kind: 'top_up', ...call.body }),
  }),
  route({
    method: 'post',
    path: '/tenants/:id/adjustments',
    summary: "Correct a tenant's balance up or down, once for each reference",
    access: 'operator',
    body: z.strictObject({
      amount: amount.refine((micros) => micros !== 0, 'must not be 0'),
      reference,
      reason: oneLine(500),
    }),
    reply: fundingReport,
    handle: (call) => applyFunding(call, { kind: 'adjustment', ...call.body }),
  }),
  route({
    method: 'get',
    path: '/tenants/:id/ledger',
    summary: "List the movements of a tenant's balance, newest first",
    access: 'tenant',
    query: z.object(numberedPageQuery),
    reply: pageOf(ledgerEntry),
    async handle(call) {
      const { limit, cursor } = call.query;
      const tenantId = await tenantIn(call);
      const found = await listEntries(call.context.db, tenantId, limit + 1, cursor);
      const charged = await whatWasCharged(call.context.db, tenantId, found);
      return toPage(
        found,
        limit,
        ({ id }) => id,
        (entry) => show(entry, charged.get(entry.subject)),
      );
    },
  }),
  route({
    method: 'get',
    path: '/tenants/:id/statement',
    summary: "Export a tenant's statement for a period",
    access: 'tenant',
    query: period,
    reply: 'csv',
    handle: async (call) => statementRows(call.context.db, await tenantIn(call), call.query),
  }),
  route({
    method: 'get',
    path: '/tenants/:id/usage',
    summary: "Sum a tenant's charges for a period, beside what Telnyx charged",
    access: 'operator',
    query: period,
    reply: usageReport,
    async handle(call) {
      const usage = await usageOf(call.context.db, await tenantIn(call), call.query);
      return {
        calls: usage.calls,
        talk_secs: usage.talkSecs,
        call_charges: formatUsd(usage.callCharges),
        costed_calls: usage.costedCalls,
        carrier_cost: formatUsd(usage.carrierCost),
        margin: formatUsd(usage.margin),
        margin_leaves_out: NOT_IN_MARGIN,
        charged_messages: usage.messages,
        message_charges: formatUsd(usage.messageCharges),
      };
    },
  }),
];
