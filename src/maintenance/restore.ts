import type { Pool } from 'pg';
import { raiseAlert } from '../platform/alerts';
import { oneRow, rows, transaction, type Tx } from '../platform/db';
import { Refusal } from '../platform/errors';
import { migrate } from '../platform/migrate';
import { isInUse, staysConnected } from '../platform/sessions';
import { isRealTelnyx, type Settings } from '../platform/settings';
import { requireRingtrue } from './dumps';

export interface Restored {
  installation: string;
  unknown_since: Date;
  paused_campaigns: number;
  ended_calls: number;
  withheld_texts: number;
  disabled_endpoints: number;
}

export const RESTORE_ALERT = { kind: 'restored', subject: 'installation' };

/** Makes a copy of a database an installation of its own, which touches nobody until it has caught up. */
export async function detachCopy(db: Pool, settings: Settings): Promise<Restored> {
  await requireRingtrue(db);
  if (await staysConnected(() => isInUse(db)))
    throw new Refusal('This database is in use. Stop every relay, API and worker on it first.', 'conflict');
  await migrate(db);
  return transaction(db, async (tx) => {
    const count = async (sql: string): Promise<number> => (await rows(tx, `${sql} RETURNING 1`)).length;
    const unknownSince = await recordRestore(tx);
    // Real data may go on against the simulator, for staging. There is no way back.
    const { id } = await oneRow<{ id: string }>(
      tx,
      `UPDATE installation SET id = DEFAULT, birth = (SELECT id FROM database_birth),
         carrier = CASE WHEN $1 THEN carrier ELSE 'stand-in' END RETURNING id`,
      [isRealTelnyx(settings)],
    );
    await raiseAlert(tx, {
      ...RESTORE_ALERT,
      message: 'A backup was restored. Nobody is rung or texted until "ringtrue catch-up" has run.',
    });
    await rows(tx, 'DELETE FROM unreached_contacts');
    // Telnyx keeps one set of audio files for both, and the original may still be playing them.
    await rows(tx, `UPDATE media SET needed_at = 'infinity'`);
    await rows(tx, `UPDATE outgoing_texts SET state = 'unknown' WHERE state = 'sending'`);
    return {
      installation: id,
      unknown_since: unknownSince,
      paused_campaigns: await count(
        `UPDATE campaigns SET state = 'paused', waiting_for = NULL, waiting_until = NULL
         WHERE state IN ('scheduled', 'running', 'waiting')`,
      ),
      ended_calls: await letGoOfCalls(tx),
      // Touching them is enough: a trigger withholds whatever is queued from now on.
      withheld_texts: await count(`UPDATE outgoing_texts SET state = state WHERE state = 'queued'`),
      disabled_endpoints: await count('UPDATE webhook_endpoints SET enabled = false WHERE enabled'),
    };
  });
}

/** Reconciliation's cursor shows when the data was last known to be whole. Deliveries are retried for some minutes. */
async function recordRestore(tx: Tx): Promise<Date> {
  const { since } = await oneRow<{ since: Date }>(
    tx,
    `INSERT INTO restores (former_installation, unknown_since, disabled_endpoints)
     SELECT id, least(deliveries_read_to, (SELECT min(admitted_at) FROM calls WHERE settled_at IS NULL)) - interval '10 minutes',
       ARRAY(SELECT id FROM webhook_endpoints WHERE enabled)
     FROM installation, reconciliation RETURNING unknown_since AS since`,
  );
  return since;
}

/** Live calls were the original's to finish. With these findings in its log, no command is ever sent for one. */
async function letGoOfCalls(tx: Tx): Promise<number> {
  await rows(
    tx,
    `INSERT INTO call_findings (call_id, kind, leg, found_at, detail)
     SELECT id, kind, leg, now(), 'a backup was restored' FROM calls,
       (VALUES ('withdrawn', 'main'), ('presumed_ended', 'main'), ('presumed_ended', 'transfer')) AS finding (kind, leg)
     WHERE settled_at IS NULL AND CASE
       WHEN kind = 'withdrawn' THEN dialed_at IS NULL
       WHEN leg = 'transfer' THEN EXISTS (SELECT FROM call_commands WHERE call_id = id AND step = 'transfer')
       ELSE true END
     ON CONFLICT DO NOTHING`,
  );
  return (await rows(tx, 'SELECT FROM calls WHERE settled_at IS NULL')).length;
}
