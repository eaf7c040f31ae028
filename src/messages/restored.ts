import { asJson, type Db, rows, type Tx } from '../platform/db';
import type { DeliveryReport } from '../telnyx/message-events';

/** Touching them is enough: until a restore has caught up, a trigger withholds whatever is queued. Returns how many. */
export async function withholdQueuedTexts(tx: Tx): Promise<number> {
  return (await rows(tx, `UPDATE outgoing_texts SET state = state WHERE state = 'queued' RETURNING 1`))
    .length;
}

/** Whether any of these reports is of a send that is not on record. A reference is stored before its text is sent. */
export async function anyUnknownSend(db: Db, reports: DeliveryReport[]): Promise<boolean> {
  const found = await rows(
    db,
    `SELECT FROM json_to_recordset($1) AS report ("messageId" text, reference text, "to" text)
     WHERE report.reference IS NOT NULL AND NOT EXISTS (
       SELECT FROM outgoing_texts ours WHERE to_phone = report."to"
         AND (ours.reference = report.reference OR message_id = "messageId" OR "messageId" = ANY (returned_as))
     ) LIMIT 1`,
    [asJson(reports)],
  );
  return found.length > 0;
}
