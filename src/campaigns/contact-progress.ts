import { wasStopped } from '../calls/admitted';
import { rows, type Tx } from '../platform/db';
import { type Attempt, nextStep } from './next-step';
import { changeContacts, type ContactChange } from './queue';
import { requestReviews } from './reviews';
import { stepsOf } from './steps';
import type { Campaign } from './store';

export interface LockedContact {
  line: number;
  state: string;
  step: number;
  /** What its tenant was last told of it. */
  outcome: string | null;
}

/** Lock the campaign before this, and the wallet after it. */
export function lockContacts(tx: Tx, campaignId: string, lines: number[]): Promise<LockedContact[]> {
  return rows(
    tx,
    'SELECT line, state, step, outcome FROM contacts WHERE campaign_id = $1 AND line = ANY ($2) ORDER BY line FOR UPDATE',
    [campaignId, lines],
  );
}

async function attemptsAt(tx: Tx, campaignId: string, lines: number[]): Promise<Map<number, Attempt[]>> {
  const attempts = await rows<Attempt & { line: number }>(
    tx,
    `SELECT tried.* FROM unnest($2::integer[]) AS wanted, LATERAL (
       SELECT line, step, channel, live, placed, outcome, reason, settled_at AS "settledAt",
         provisional_until AS "provisionalUntil", ${wasStopped('attempts.id')} AS stopped
       FROM attempts WHERE campaign_id = $1 AND line = wanted ORDER BY admitted_at
     ) tried`,
    [campaignId, lines],
  );
  const byLine = new Map(lines.map((line): [number, Attempt[]] => [line, []]));
  for (const attempt of attempts) byLine.get(attempt.line)?.push(attempt);
  return byLine;
}

export interface Advance {
  /** The step that each contact waits for can no longer be taken. One that has had no attempt gets this outcome. */
  skipped?: Pick<Extract<ContactChange, { state: 'done' }>, 'outcome' | 'reason'>;
  /** Something else that their tenant is told of has changed, such as an answer. */
  revised?: boolean;
}

/** Brings contacts that the caller has locked in line with all of their attempts. */
export async function advanceContacts(
  tx: Tx,
  campaign: Campaign,
  contacts: LockedContact[],
  { skipped, revised = false }: Advance = {},
): Promise<void> {
  const steps = stepsOf(campaign.definition);
  const attempts = await attemptsAt(
    tx,
    campaign.id,
    contacts.map(({ line }) => line),
  );
  const changes: ContactChange[] = [];

  for (const { line, step, state, outcome } of contacts) {
    // Once a campaign is over, a late correction changes a contact's outcome and rings nobody.
    const firstOpen = campaign.finishedAt ? steps.length : skipped ? step + 1 : 0;
    const next = nextStep(steps, attempts.get(line) ?? [], firstOpen);
    if (next.state === 'later') changes.push({ line, ...next });
    if (next.state !== 'done') continue;

    const end = next.outcome ? { outcome: next.outcome, reason: next.reason } : (skipped ?? NEVER_RUNG);
    changes.push({
      line,
      state: 'done',
      ...end,
      known: state === 'done' && outcome === end.outcome && !revised,
    });
  }
  await changeContacts(tx, campaign, changes);

  // A campaign that is busy on a channel looks at that channel's queues with every admission.
  const { ready } = campaign;
  const unseen = changes.some(
    (change) =>
      !(change.state === 'later' && change.channel ? ready[change.channel] : ready.call || ready.text),
  );
  const wasQueued = contacts.some(({ state }) => state === 'later');
  if (!campaign.finishedAt && !skipped && (unseen || wasQueued)) await requestReviews(tx, [campaign.id]);
}

const NEVER_RUNG = {
  outcome: 'cancelled',
  reason: 'its call turned out never to have been placed, after the campaign had ended',
} as const;
