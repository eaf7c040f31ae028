import { readCallerIdHealth } from '../calls/caller-id-health';
import { clearAlert, raiseAlert } from '../platform/alerts';
import { type Db, rows } from '../platform/db';

const kind = 'caller_id_health';
/** An alert that is dismissed stays so once its caller id has been rested. */
const IN_USE_MS = 10 * 60_000;

/** Raises an alert for each caller id that does far worse than the others, and clears it when it no longer does. */
export async function watchCallerIds(db: Db): Promise<void> {
  const ailing = (await readCallerIdHealth(db, null)).filter(({ warning }) => warning);
  for (const { callerId, warning, lastCalledAt } of ailing)
    if (Date.now() - lastCalledAt.getTime() < IN_USE_MS)
      await raiseAlert(db, { kind, subject: callerId, message: `Caller id ${callerId}: ${warning}` });
  const recovered = await rows<{ subject: string }>(
    db,
    'SELECT subject FROM alerts WHERE kind = $1 AND cleared_at IS NULL AND subject <> ALL ($2)',
    [kind, ailing.map(({ callerId }) => callerId)],
  );
  for (const { subject } of recovered) await clearAlert(db, { kind, subject });
}
