import { transferTargets } from '../../conversation/script';
import { holdFunds } from '../../ledger/call-charges';
import { lockFunds } from '../../ledger/postings';
import { ratesFor } from '../../ledger/rates';
import { asJson, rows, type Tx } from '../../platform/db';
import { randomId } from '../../platform/ids';
import type { Settings } from '../../platform/settings';
import type { Campaign } from '../../campaigns/store';
import { planBatch } from './batch';
import { changeContacts, claimDue } from './queue';

export interface Opening {
  /** The queues that may be called now, each with the time at which that ends. */
  closesAt: Map<string, number>;
  size: number;
  probe: boolean;
  now: number;
}

export interface Started {
  callIds: string[];
  /** Contacts that were closed or put off instead. */
  passedOver: number;
  /** Set if the funds ran out: for now, while other calls hold some, or until a top-up. */
  short?: 'holds' | 'funds' | undefined;
}

/** Claims due contacts, holds the funds and inserts the rows that are the calls' channels. */
export async function startCalls(
  tx: Tx,
  campaign: Campaign,
  { closesAt, size, probe, now }: Opening,
  settings: Settings,
): Promise<Started> {
  const { tenantId, definition } = campaign;
  const contacts = await claimDue(tx, campaign, [...closesAt.keys()], size, now);
  const transfers = transferTargets(definition);
  const rates = await ratesFor(tx, tenantId, [...contacts.map(({ phone }) => phone), ...transfers]);
  const { available, held } = await lockFunds(tx, tenantId);
  const terms = {
    campaign,
    rates,
    available,
    held,
    now,
    timing: settings.timing,
    dailyCallsPerNumber: settings.RINGTRUE_DAILY_CALLS_PER_NUMBER,
  };
  const batch = planBatch(contacts, terms);

  const calls = batch.calls.map(({ contact: { line, phone, zones }, ...call }) => {
    const dialBy = closesAt.get(zones) ?? now;
    return {
      ...call,
      id: randomId(),
      line,
      phone,
      dialBy: Number.isFinite(dialBy) ? new Date(dialBy) : null,
    };
  });
  await changeContacts(tx, campaign.id, batch.changes);
  if (calls.length > 0) {
    await rows(
      tx,
      `INSERT INTO calls (tenant_id, campaign_id, probe, channel_limit, id, line, phone, caller_id, script, tariff, hold, dial_by)
       SELECT $1, $2, $3, $4, * FROM json_to_recordset($5) AS call (id text, line integer, phone text, "callerId" text,
         script jsonb, tariff jsonb, hold bigint, "dialBy" timestamptz)`,
      [tenantId, campaign.id, probe, settings.RINGTRUE_MAX_CHANNELS, asJson(calls)],
    );
    await holdFunds(
      tx,
      tenantId,
      calls.map(({ id, hold }) => ({ callId: id, amount: hold })),
    );
  }
  return {
    callIds: calls.map(({ id }) => id),
    passedOver: batch.changes.length - calls.length,
    short: batch.outOfFunds ? (held > 0 || calls.length > 0 ? 'holds' : 'funds') : undefined,
  };
}
