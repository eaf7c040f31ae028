import type { Context } from '../../context';
import { rows } from '../../platform/db';
import { clearAlert, raiseAlert } from '../../platform/alerts';
import { conditionsOf } from './conditions';
import { readVitals } from './vitals';

const POST_BATCH = 20;
const POST_TIMEOUT_MS = 5000;

/** Raises and clears the alerts that come from the state of things, and posts every new alert. Needs no Prometheus. */
export function monitor(context: Context): () => Promise<void> {
  const { db, settings } = context;
  const { reconcileMs } = settings.timing;
  const startedAt = Date.now();
  return async () => {
    const conditions = conditionsOf(await readVitals(db), { reconcileMs, upMs: Date.now() - startedAt });
    for (const [kind, message] of Object.entries(conditions)) {
      await (message
        ? raiseAlert(db, { kind, subject: 'installation', message })
        : clearAlert(db, { kind, subject: 'installation' }));
    }
    await clearQuietAlerts(context);
    await postAlerts(context);
  };
}

/** An alert about things that happen stands for all of them, until an hour has passed without one. */
async function clearQuietAlerts({ db }: Context): Promise<void> {
  await rows(
    db,
    `UPDATE alerts SET cleared_at = now()
     WHERE cleared_at IS NULL AND raised_at < now() - interval '1 hour' AND CASE
       WHEN subject = 'repairs' THEN NOT EXISTS (SELECT FROM repairs WHERE kind = alerts.kind AND repaired_at > now() - interval '1 hour')
       WHEN kind = 'dialing_held' THEN NOT EXISTS (SELECT FROM dial_gate)
       ELSE false END`,
  );
}

/** Slack reads these three as the start of a link or a mention. */
const slackText = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

async function postAlerts({ db, log, settings }: Context): Promise<void> {
  const unposted = await rows<{ id: number; kind: string; message: string }>(
    db,
    `SELECT id, kind, message FROM alerts WHERE posted_at IS NULL ORDER BY id LIMIT ${POST_BATCH}`,
  );
  if (unposted.length === 0) return;
  if (settings.RINGTRUE_ALERT_URL) {
    const reply = await fetch(settings.RINGTRUE_ALERT_URL, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({
        text: slackText(unposted.map(({ kind, message }) => `Ringtrue, ${kind}: ${message}`).join('\n')),
      }),
      signal: AbortSignal.timeout(POST_TIMEOUT_MS),
    });
    await reply.body?.cancel();
    if (!reply.ok) throw new Error(`RINGTRUE_ALERT_URL answered ${reply.status}`);
  }
  for (const { kind, message } of unposted) log.warn({ alert: kind }, message);
  await rows(db, 'UPDATE alerts SET posted_at = now() WHERE id = ANY ($1)', [unposted.map(({ id }) => id)]);
}
