import type { Context } from '../../context';
import { type Announcement, markAnnounced, unannouncedAlerts } from '../../platform/alerts';

const POST_BATCH = 20;
const LOG_BATCH = 1000;
const POST_TIMEOUT_MS = 5000;

/** Slack reads these three as the start of a link or a mention. */
const slackText = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

async function post(url: string, alerts: Announcement[]): Promise<void> {
  const text = slackText(alerts.map(({ kind, message }) => `Ringtrue, ${kind}: ${message}`).join('\n'));
  const reply = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ text }),
    signal: AbortSignal.timeout(POST_TIMEOUT_MS),
  });
  await reply.body?.cancel();
  if (!reply.ok) throw new Error(`RINGTRUE_ALERT_URL answered ${reply.status}`);
}

/** Logs each new alert, and then posts it. The two are recorded apart, so the log has it while the URL is down. */
export async function announceAlerts({ db, log, settings }: Context): Promise<void> {
  const unlogged = await unannouncedAlerts(db, 'logged_at', LOG_BATCH);
  for (const { kind, message } of unlogged) log.warn({ alert: kind }, message);
  await markAnnounced(db, 'logged_at', unlogged);

  const unposted = await unannouncedAlerts(db, 'posted_at', POST_BATCH);
  if (unposted.length > 0 && settings.RINGTRUE_ALERT_URL) await post(settings.RINGTRUE_ALERT_URL, unposted);
  await markAnnounced(db, 'posted_at', unposted);
}
