import type { Pool } from 'pg';
import type { Context } from '../context';
import { asJson, rows, transaction, type Tx } from '../platform/db';
import type { DeliveryReport } from '../telnyx/message-events';
import type { SendReply } from '../telnyx/messaging';
import { OUTGOING_TEXT, type OutgoingText, saveTexts } from './outgoing';
import { chargeTexts } from './text-charges';

// What became of our texts: the carrier's reply to the send, and then its reports.

const STATE_AFTER = { later: 'queued', unsure: 'unknown', blocked: 'blocked', refused: 'failed' } as const;
const BLOCKED = 'blocked by the carrier: the recipient sent STOP to a number of this messaging profile';
/** How far the carrier's time for a text may be from ours, when no reply told us its id. */
const MATCH_WINDOW_SECS = 120;

function afterReply(text: OutgoingText, reply: SendReply, retryAt: Date): OutgoingText {
  // It was given up on, and a report has told us more since.
  if (text.messageId) return text;
  if (reply.result === 'accepted')
    return {
      ...text,
      state: 'sent',
      reason: null,
      messageId: reply.messageId,
      parts: reply.parts ?? text.parts,
    };
  const state = STATE_AFTER[reply.result];
  const reason = state === 'blocked' ? `${BLOCKED} (${reply.error})` : reply.error;
  return state === 'queued'
    ? { ...text, state, reason, sentAt: null, dueAt: retryAt }
    : { ...text, state, reason };
}

/** `message.sent` may come after `message.finalized`, and never takes a final state back. */
function afterReport(text: OutgoingText, report: DeliveryReport): OutgoingText {
  const { messageId, delivery, error, cost } = report;
  const known = { ...text, messageId, carrierCost: cost ?? text.carrierCost };
  if (delivery === 'sent' && text.messageId) return { ...known, carrierCost: text.carrierCost ?? cost };
  return { ...known, state: delivery, reason: delivery === 'blocked' ? `${BLOCKED} (${error})` : error };
}

/** Locks texts, changes them, and charges or refunds them to fit. */
async function revise(tx: Tx, ids: number[], change: (text: OutgoingText) => OutgoingText): Promise<void> {
  const locked = await rows<OutgoingText>(
    tx,
    `SELECT ${OUTGOING_TEXT} FROM outgoing_texts WHERE id = ANY ($1) ORDER BY id FOR UPDATE`,
    [ids],
  );
  const changed = locked.map(change);
  for (const tenantId of new Set(changed.map((text) => text.tenantId).sort())) {
    const own = changed.filter((text) => text.tenantId === tenantId);
    await saveTexts(tx, await chargeTexts(tx, tenantId, own));
  }
}

export async function recordReplies(
  { db, settings }: Context,
  sends: { id: number; reply: SendReply }[],
): Promise<void> {
  const retryAt = new Date(Date.now() + settings.timing.inquiryMs);
  await transaction(db, (tx) =>
    revise(
      tx,
      sends.map(({ id }) => id),
      (text) =>
        sends
          .filter(({ id }) => id === text.id)
          .reduce((now, { reply }) => afterReply(now, reply, retryAt), text),
    ),
  );
}

/**
 * Returns the reports that are dealt with, which includes those of other applications' texts. One that may have beaten
 * the reply to its send has to be given again.
 */
export async function applyReports<Report extends DeliveryReport>(
  db: Pool,
  reports: Report[],
): Promise<Report[]> {
  const matches = await matchReports(db, reports);
  const early = new Set(matches.filter(({ state }) => state === 'sending').map(({ messageId }) => messageId));
  const found = new Map(
    matches.filter(({ messageId }) => !early.has(messageId)).map(({ id, messageId }) => [id, messageId]),
  );
  const fits = (text: OutgoingText, { messageId }: Report): boolean =>
    messageId === (text.messageId ?? found.get(text.id));
  if (found.size > 0) {
    await transaction(db, (tx) =>
      revise(tx, [...found.keys()], (text) =>
        reports.filter((report) => fits(text, report)).reduce(afterReport, text),
      ),
    );
  }
  return reports.filter(({ messageId }) => !early.has(messageId));
}

/** By message id; else, for a send whose reply is out or was lost, by its numbers, words and time. */
function matchReports(
  db: Pool,
  reports: DeliveryReport[],
): Promise<{ id: number; state: string; messageId: string }[]> {
  return rows(
    db,
    `SELECT found.id, found.state, report."messageId"
     FROM json_to_recordset($1) AS report ("messageId" text, "from" text, "to" text, text text, "acceptedAt" bigint), LATERAL (
       SELECT id, state FROM outgoing_texts WHERE message_id = report."messageId"
       UNION ALL
       (SELECT id, state FROM outgoing_texts ours, abs(extract(epoch FROM sent_at) - "acceptedAt" / 1000.0) AS apart
        WHERE to_phone = report."to" AND from_phone = report."from" AND ours.text = report.text
          AND state || '' IN ('sending', 'unknown') AND apart < ${MATCH_WINDOW_SECS}
        ORDER BY state = 'sending' DESC, apart LIMIT 1)
       LIMIT 1
     ) found`,
    [asJson(reports.filter(({ messageId }) => messageId))],
  );
}
