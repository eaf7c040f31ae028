import { oneRow, rows, type Tx } from '../platform/db';
import type { Definition } from './definition';
import { type Attempt, standingAfter } from './retries';

interface CallOfContact {
  id: string;
  campaignId: string | null;
  line: number | null;
}

/** Brings a contact in line with all of its calls, of which this one has just been settled or corrected. */
export async function updateContact(
  tx: Tx,
  { id, campaignId, line }: CallOfContact,
  attempt: Attempt,
): Promise<void> {
  if (campaignId === null || line === null) return;
  const { retry, over } = await oneRow<{ retry: Definition['retry']; over: boolean }>(
    tx,
    `SELECT definition -> 'retry' AS retry, finished_at IS NOT NULL AS over
     FROM contacts JOIN campaigns ON id = campaign_id WHERE campaign_id = $1 AND line = $2 FOR UPDATE OF contacts`,
    [campaignId, line],
  );
  const calls = await rows<Attempt & { id: string; live: boolean }>(
    tx,
    `SELECT id, settled_at IS NULL AS live, placed, outcome, reason, settled_at AS "settledAt", doubt_until AS "provisionalUntil"
     FROM calls WHERE campaign_id = $1 AND line = $2 ORDER BY admitted_at`,
    [campaignId, line],
  );
  // A later attempt is up. Its own settlement will take this one into account.
  if (calls.some((call) => call.live && call.id !== id)) return;

  const { dueAt, outcome, reason } = standingAfter(
    calls.map((call) => (call.id === id ? attempt : call)),
    retry,
  );
  await rows(
    tx,
    'UPDATE contacts SET state = $3, due_at = $4, outcome = $5, reason = $6 WHERE campaign_id = $1 AND line = $2',
    [
      ...[campaignId, line, dueAt && !over ? 'later' : 'done', dueAt],
      ...[outcome ?? (over ? 'cancelled' : null), reason],
    ],
  );
}
