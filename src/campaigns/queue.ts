import { recentCallsTo } from '../calls/admitted';
import type { Outcome } from '../conversation/outcomes';
import { type Permission, type Person, wishesOfContact } from '../permission/may-contact';
import { rows, type Tx } from '../platform/db';
import { announceContacts } from './announcements';
import { shareResults } from './shared-results';
import { type Channel, stepsOf } from './steps';
import type { Campaign } from './store';

// A campaign's open contacts as queues, so that those who may not be contacted now cost admission nothing.

export interface Queue {
  /** Its contacts have had no attempt, and go in the file's order. The others go by their time. */
  untried: boolean;
  channel: Channel;
  /** The country whose circuit breaker holds its contacts back, or 'number' if each has its own. Else empty. */
  heldBy: string;
  zones: string;
  /** When its next contact is due, calling hours aside. */
  dueAt: number;
}

/** SQL for the first row of each queue of campaign `wanted`. It costs one probe a queue, however long they are. */
function heads(state: string, key: string[], order: string): string {
  const first = (after: string): string =>
    `SELECT channel, held_by, zones, due_at FROM contacts WHERE campaign_id = wanted AND state = '${state}' ${after}
     ORDER BY ${key.join()}, ${order} LIMIT 1`;
  return `(WITH RECURSIVE head AS (
      (${first('')})
      UNION ALL SELECT next.* FROM head, LATERAL (${first(`AND (${key.join()}) > (head.${key.join(', head.')})`)}) next
    ) SELECT '${state}' = 'new' AS untried, * FROM head)`;
}

/** The queues that still hold a contact, by campaign. */
export async function readQueues(tx: Tx, campaigns: Campaign[]): Promise<Map<string, Queue[]>> {
  const found = await rows<Queue & { id: string }>(
    tx,
    `SELECT wanted AS id, untried, channel, held_by AS "heldBy", zones, coalesce(extract(epoch FROM due_at) * 1000, 0) AS "dueAt"
     FROM unnest($1::text[]) AS wanted,
       LATERAL (${heads('new', ['zones'], 'line')} UNION ALL ${heads('later', ['channel', 'held_by', 'zones'], 'due_at')}) queues`,
    [campaigns.map(({ id }) => id)],
  );
  return new Map(
    campaigns.map(({ id, definition }) => {
      const channel = stepsOf(definition)[0]?.do ?? 'call';
      const own = found.filter((queue) => queue.id === id);
      return [id, own.map((queue) => (queue.untried ? { ...queue, channel } : queue))];
    }),
  );
}

/** SQL for the first $3 lines of each of the queues in $2, of campaign $1, that are due by $4. */
const FRONT = `
  SELECT line FROM json_to_recordset($2) AS queue (untried boolean, channel text, "heldBy" text, zones text), LATERAL (
    (SELECT line FROM contacts c WHERE untried AND campaign_id = $1 AND state = 'new' AND c.zones = queue.zones ORDER BY line LIMIT $3)
    UNION ALL
    (SELECT line FROM contacts c WHERE NOT untried AND campaign_id = $1 AND state = 'later' AND c.channel = queue.channel
       AND held_by = "heldBy" AND c.zones = queue.zones AND due_at <= $4 ORDER BY due_at LIMIT $3)
  ) front ORDER BY line LIMIT $3`;

// The test is an expression, so that the planner goes by line and not through a queue's index.
const LOCK_FRONT = `
  WHERE campaign_id = $1 AND line = ANY (ARRAY(${FRONT}))
    AND CASE state WHEN 'new' THEN true WHEN 'later' THEN due_at <= $4 END
  ORDER BY line FOR UPDATE OF contacts SKIP LOCKED`;

export interface DueContact extends Pick<Person, 'passesAt' | 'barred'> {
  line: number;
  step: number;
  /** The number that this step goes to. */
  phone: string;
  cells: string[];
  zones: string;
  heldBy: string;
  /** Of its attempts so far. */
  outcome: Outcome | null;
  retellings: number;
  optedOut: boolean;
  awaitsReview: boolean;
  unread: boolean;
  /** The tenant has a call up to this number. */
  onACall: boolean;
  /** When the tenant rang this number in the last 24 hours, latest first. */
  rungAt: Date[];
}

/** SQL for how often a contact has begun anew, because its words had changed. */
export const RETELLINGS = 'coalesce(cardinality(retold_at), 0) AS retellings';

const STEP_PHONE = 'coalesce(contacts.step_phone, contacts.phone)';

/** Locks and returns the next contacts of these queues, in the file's order. */
export function claimDue(
  tx: Tx,
  campaign: Campaign,
  queues: Queue[],
  limit: number,
  now: number,
): Promise<DueContact[]> {
  return rows(
    tx,
    `SELECT line, step, ${STEP_PHONE} AS phone, cells, zones, held_by AS "heldBy", wishes.*, outcome, barred,
       passes_at AS "passesAt", ${RETELLINGS}, ${recentCallsTo('$5', STEP_PHONE, '$4')}
     FROM contacts, LATERAL (${wishesOfContact('$5')}) wishes ${LOCK_FRONT}`,
    [campaign.id, JSON.stringify(queues), limit, new Date(now), campaign.tenantId],
  );
}

/** For a contact that admission finds may never be contacted. An opt-out in the midst of a sequence is its outcome. */
export function closingOf(
  { line, step, optedOut, outcome: soFar }: DueContact,
  { outcome, reason }: Extract<Permission, { when: 'never' }>,
): ContactChange {
  if (outcome !== 'suppressed') return { line, state: 'done', outcome: soFar ?? outcome, reason };
  return { line, state: 'done', outcome: optedOut && step > 0 ? 'opted_out' : outcome, reason };
}

export interface LockedContact {
  line: number;
  state: string;
  step: number;
  otherPhones: string[];
  concluded: boolean;
  /** It is closed for good, whatever is still heard of its attempts. */
  erased: boolean;
  /** What its tenant was last told of it. */
  outcome: string | null;
  answer: string | null;
  sendAt: Date | null;
  passesAt: Date | null;
  barred: { outcome: Outcome; reason: string } | null;
  /** When it last began anew, because its words had changed. */
  retoldAt: Date | null;
}

export const LOCKED_CONTACT = `line, erased, state, step, coalesce(other_phones, '{}') AS "otherPhones", concluded, outcome, answer,
  send_at AS "sendAt", passes_at AS "passesAt", barred, retold_at[cardinality(retold_at)] AS "retoldAt"`;

/** Locks the next contacts of these queues, due or not. */
export function claimAny(
  tx: Tx,
  campaign: Campaign,
  queues: Queue[],
  limit: number,
): Promise<LockedContact[]> {
  return rows(tx, `SELECT ${LOCKED_CONTACT} FROM contacts ${LOCK_FRONT}`, [
    campaign.id,
    JSON.stringify(queues),
    limit,
    'infinity',
  ]);
}

/** A field that is left out stays as it is. */
export type ContactChange = { line: number; answer?: string | null; concluded?: boolean } & (
  | { state?: 'calling' | 'texting' }
  | {
      state: 'later';
      dueAt: Date;
      step?: number;
      channel?: Channel;
      /** Null for the contact's first number. */
      stepPhone?: string | null;
      heldBy?: string;
      outcome?: Outcome | null;
      reason?: string | null;
    }
  /** With `known`, its tenant has been told just this before. */
  | { state: 'done'; outcome: Outcome; reason: string | null; known?: boolean }
);

/** Every change to a started campaign's contacts comes through here, so that its tenant hears of each that is closed. */
export async function changeContacts(tx: Tx, campaign: Campaign, changes: ContactChange[]): Promise<void> {
  if (changes.length === 0) return;
  const given = (column: string, field = column): string =>
    `${column} = CASE WHEN change ? '${field}' THEN change ->> '${field}' ELSE ${column} END`;
  await rows(
    tx,
    `UPDATE contacts SET ${given('state')}, due_at = (change ->> 'dueAt')::timestamptz,
       step = coalesce((change ->> 'step')::integer, step), held_by = coalesce(change ->> 'heldBy', ''),
       ${given('channel')}, ${given('outcome')}, ${given('reason')}, ${given('answer')}, ${given('step_phone', 'stepPhone')},
       concluded = coalesce((change ->> 'concluded')::boolean, concluded)
     FROM jsonb_array_elements($2) AS change
     WHERE campaign_id = $1 AND line = (change ->> 'line')::integer AND line = ANY ($3)`,
    [campaign.id, JSON.stringify(changes), changes.map(({ line }) => line)],
  );
  const closed = changes.flatMap((change) => (change.state === 'done' && !change.known ? change.line : []));
  await announceContacts(tx, campaign, [...closed, ...(await shareResults(tx, campaign, closed))]);
}

/** Closes the first contacts of queues whose rows have had no attempt. Returns how many. */
export async function closeUntried(
  tx: Tx,
  campaign: Campaign,
  queues: Queue[],
  { outcome, reason }: { outcome: Outcome; reason: string },
  limit: number,
): Promise<number> {
  const closed = await rows<{ line: number }>(
    tx,
    `UPDATE contacts SET state = 'done', outcome = $5, reason = $6
     WHERE campaign_id = $1 AND line = ANY (ARRAY(${FRONT})) AND state || '' = 'new' RETURNING line`,
    [campaign.id, JSON.stringify(queues), limit, 'infinity', outcome, reason],
  );
  await announceContacts(
    tx,
    campaign,
    closed.map(({ line }) => line),
  );
  return closed.length;
}
