import type { Pool } from 'pg';
import type { Context } from '../context';
import { asJson, rows } from '../platform/db';
import type { DeliveryReport } from '../telnyx/message-events';
import type { SendReply } from '../telnyx/messaging';
import type { OutgoingText, TextState } from './outgoing';
import { reviseTexts, type TextId } from './revise';
import { afterReply, afterReport } from './text-progress';

// What became of our texts: the carrier's reply to the send, and then its reports.

/** How far the carrier's time for a text may be from ours, when neither its id nor our reference is known. */
const MATCH_WINDOW_SECS = 120;

export async function recordReplies(
  { db, settings }: Context,
  sends: { text: OutgoingText; reply: SendReply }[],
): Promise<void> {
  const replies = new Map(sends.map(({ text, reply }) => [text.reference, reply]));
  const retryAt = new Date(Date.now() + settings.timing.inquiryMs);
  await reviseTexts(
    db,
    sends.map(({ text }) => text),
    (text) => {
      const reply = replies.get(text.reference);
      return reply ? afterReply(text, reply, retryAt) : text;
    },
  );
}

/** Returns the reports that are dealt with, which includes those of other applications' texts. The rest have to be given again. */
export async function applyReports<Report extends DeliveryReport>(
  db: Pool,
  reports: Report[],
): Promise<Report[]> {
  const matches = await matchReports(db, reports);
  const left = new Set(matches.map(({ index }) => reports[index]));
  // While the reply to a send is out, it is better to wait for its id than to guess.
  const ready = matches.filter(({ state, index }) => state !== 'sending' || reports[index]?.reference);
  await reviseTexts(db, ready, (locked) => {
    let text = locked;
    for (const match of ready.filter(({ id }) => id === locked.id)) {
      const report = reports[match.index] as Report;
      if (text.messageId ? text.messageId !== report.messageId : text.reference !== match.reference) continue;
      text = afterReport(text, report, Date.now());
      left.delete(report);
    }
    return text;
  });
  return reports.filter((report) => !left.has(report));
}

type Match = TextId & { index: number; state: TextState; reference: string | null };

/**
 * By message id. For a send whose reply is out or was lost, by our reference, and also by the numbers, since a URL is
 * not signed. Only a report with no reference is matched by its numbers, words and time.
 */
function matchReports(db: Pool, reports: DeliveryReport[]): Promise<Match[]> {
  return rows(
    db,
    `SELECT index, found.id, tenant_id AS "tenantId", state, found.reference
     FROM json_to_recordset($1) AS report
       (index integer, "messageId" text, reference text, "from" text, "to" text, text text, "acceptedAt" bigint), LATERAL (
       SELECT id, tenant_id, state, reference FROM outgoing_texts WHERE message_id = report."messageId"
       UNION ALL
       (SELECT id, tenant_id, state, reference
        FROM outgoing_texts ours, abs(extract(epoch FROM sent_at) - "acceptedAt" / 1000.0) AS apart
        WHERE to_phone = report."to" AND from_phone = report."from" AND state || '' IN ('sending', 'unknown') AND CASE
          WHEN report.reference IS NOT NULL THEN ours.reference = report.reference
          ELSE ours.text = report.text AND apart < ${MATCH_WINDOW_SECS} END AND report."messageId" <> ALL (returned_as)
        ORDER BY state = 'sending' DESC, apart LIMIT 1)
       LIMIT 1
     ) found
     WHERE report."messageId" <> '' ORDER BY index`,
    [asJson(reports.map((report, index) => ({ ...report, index })))],
  );
}
