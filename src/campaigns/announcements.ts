import { isSubscribed, notify, type TenantEvent } from '../notifications/notify';
import type { Tx } from '../platform/db';
import { randomId } from '../platform/ids';
import { formatUsd } from '../platform/money';
import { type ContactResult, resultsAt } from './results';
import type { Campaign } from './store';
import { totalsOf } from './totals';
import type { Wait } from './waits';

// The webhooks about a campaign. Each is written in the transaction that causes it.

const referenceOf = ({ definition }: Campaign): string | null => definition.reference ?? null;

export async function announceContacts(tx: Tx, campaign: Campaign, lines: number[]): Promise<void> {
  if (lines.length === 0 || !(await isSubscribed(tx, campaign.tenantId, 'contact.finished'))) return;
  const results = await resultsAt(tx, campaign.id, lines);
  await notify(
    tx,
    campaign.tenantId,
    results.flatMap((result) => finishOf(campaign, result)),
  );
}

export async function announceAnswers(tx: Tx, campaign: Campaign, lines: number[]): Promise<void> {
  if (lines.length === 0 || !(await isSubscribed(tx, campaign.tenantId, 'contact.answered'))) return;
  const events = (await resultsAt(tx, campaign.id, lines)).flatMap(
    ({ line, rowId, phone, answer, cells }): TenantEvent[] => {
      if (!phone || answer === null) return [];
      const data = {
        campaign_id: campaign.id,
        reference: referenceOf(campaign),
        line,
        row_id: rowId,
        phone,
        answer,
      };
      return [
        { type: 'contact.answered', key: randomId(), data: { ...data, fields: fieldsOf(campaign, cells) } },
      ];
    },
  );
  await notify(tx, campaign.tenantId, events);
}

const fieldsOf = ({ columns }: Campaign, cells: string[]): Record<string, string> =>
  Object.fromEntries((columns ?? []).map((name, index) => [name, cells[index] ?? '']));

function finishOf(campaign: Campaign, result: ContactResult): TenantEvent[] {
  const { line, rowId, phone, outcome, reason, attempts, key, answer, cost, cells } = result;
  if (!phone || !outcome) return [];
  const fields = fieldsOf(campaign, cells);
  const data = {
    line,
    row_id: rowId,
    phone,
    outcome,
    reason,
    attempts,
    key,
    answer,
    answers: result.answers,
    last_step: result.lastStep,
    cost: formatUsd(cost),
    fields,
  };
  return [
    {
      type: 'contact.finished',
      key: randomId(),
      data: { campaign_id: campaign.id, reference: referenceOf(campaign), ...data },
    },
  ];
}

export async function announceWait(tx: Tx, campaign: Campaign, wait: Wait): Promise<void> {
  const { id, name, tenantId } = campaign;
  const until = wait.until ? new Date(wait.until).toISOString() : null;
  const data = { id, reference: referenceOf(campaign), name, waiting_for: wait.for, waiting_until: until };
  await notify(tx, tenantId, [{ type: 'campaign.waiting', key: randomId(), data }]);
}

export async function announceEnd(
  tx: Tx,
  campaign: Campaign,
  state: 'finished' | 'cancelled',
  at: Date,
): Promise<void> {
  const { id, name, tenantId } = campaign;
  if (!(await isSubscribed(tx, tenantId, 'campaign.finished'))) return;
  const { contacts, outcomes, dials, cost } = await totalsOf(tx, id);
  const totals = { contacts, outcomes, dials, cost: formatUsd(cost) };
  const data = {
    id,
    reference: referenceOf(campaign),
    name,
    state,
    finished_at: at.toISOString(),
    ...totals,
  };
  // A campaign that an update has reopened ends a second time.
  await notify(tx, tenantId, [{ type: 'campaign.finished', key: `${id}:${at.getTime()}`, data }]);
}
