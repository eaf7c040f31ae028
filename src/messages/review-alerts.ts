import { clearAlert, raiseAlert } from '../platform/alerts';
import { type Db, rows } from '../platform/db';

const kind = 'reviews_waiting';

/** Keeps an alert open for each tenant that has texts to review, since their senders are not contacted meanwhile. */
export async function keepReviewAlerts(db: Db): Promise<void> {
  const changes = await rows<{ subject: string; waiting: boolean }>(
    db,
    `SELECT subject, open.subject IS NULL AS waiting
     FROM (SELECT DISTINCT tenant_id AS subject FROM messages WHERE intent = 'unclear' AND reviewed_at IS NULL) flagged
     FULL JOIN (SELECT subject FROM alerts WHERE kind = $1 AND cleared_at IS NULL) open USING (subject)
     WHERE flagged.subject IS NULL OR open.subject IS NULL`,
    [kind],
  );
  for (const { subject, waiting } of changes) {
    const message = `Texts to tenant "${subject}" may be opt-outs, and wait for review. Their senders are not called or texted until you decide. See the console's inbox, or "ringtrue messages list --only review --tenant ${subject}".`;
    await (waiting ? raiseAlert(db, { kind, subject, message }) : clearAlert(db, { kind, subject }));
  }
}
