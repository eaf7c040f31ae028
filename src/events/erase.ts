import { isErasedCall } from '../calls/erase';
import { isOfErasedText } from '../messages/erase';
import { type Db, rows, type Tx } from '../platform/db';
import { ERASED, type Person, withoutNumbers } from '../platform/erasure';

// A text's events are emptied rather than deleted, so that a repeat is still known for one, and a report still counts.
const EMPTIED = `body = '', meaning = CASE WHEN meaning ? 'to'
  THEN meaning || jsonb_build_object('to', '${ERASED}', 'text', '', 'error', ${withoutNumbers("meaning ->> 'error'")}) ELSE meaning END`;
const IS_REPORT = `type IN ('message.sent', 'message.finalized')`;

const deleting = (condition: string): string =>
  `WITH deleted AS (DELETE FROM events WHERE ${condition} RETURNING key) DELETE FROM event_outbox WHERE key = ANY (ARRAY(TABLE deleted))`;

export interface EventsOf {
  callIds: string[];
  /** The carrier's ids of texts. */
  received: string[];
  sent: string[];
}

/** The caller has sealed the calls. */
export async function eraseEvents(tx: Tx, { callIds, received, sent }: EventsOf): Promise<void> {
  await rows(tx, deleting('call_id = ANY ($1)'), [callIds]);
  await rows(
    tx,
    `UPDATE events SET ${EMPTIED} WHERE key = ANY ($1) OR (${IS_REPORT} AND meaning ->> 'messageId' = ANY ($2))`,
    [received.map((id) => `message:${id}`), sent],
  );
}

/** Events that matched none of our calls or texts. For one tenant, only those that also name one of its numbers. */
export async function eraseStrayEvents(
  tx: Tx,
  { tenantId, phone }: Person,
  ourNumbers: string[],
): Promise<void> {
  const has = (number: string): string => `position(textsend(${number}) IN body) > 0`;
  const theirs = `call_id IS NULL AND ${has('$1')} AND ($2 OR EXISTS (SELECT FROM unnest($3::text[]) AS ours WHERE ${has('ours')}))`;
  const wanted = [phone, tenantId === null, ourNumbers];
  await rows(tx, deleting(`type LIKE 'call.%' AND ${theirs}`), wanted);
  await rows(tx, `UPDATE events SET ${EMPTIED} WHERE type NOT LIKE 'call.%' AND ${theirs}`, wanted);
}

/** For events that have taken effect. Those that came after their call or text was erased would bring the number back. */
export async function eraseLateEvents(db: Db, keys: string[]): Promise<void> {
  await rows(
    db,
    `WITH of_calls AS (DELETE FROM events WHERE key = ANY ($1) AND ${isErasedCall('events.call_id')})
     UPDATE events SET ${EMPTIED} WHERE key = ANY ($1) AND type || '' IN ('message.sent', 'message.finalized') AND ${isOfErasedText('meaning')}`,
    [keys],
  );
}
