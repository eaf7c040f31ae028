import { asJson, type Db, rows } from '../platform/db';
import type { CarrierEvent } from '../telnyx/events';
import { withoutIdentityDigits } from './identity';

/** Gives stored events the call that their mark names. The relay took a former installation's mark for a stranger's. */
export async function adoptEvents(db: Db, given: CarrierEvent[]): Promise<void> {
  const events = await withoutIdentityDigits(db, given);
  await rows(
    db,
    `UPDATE events SET call_id = marked."callId", leg = marked.leg, meaning = marked.meaning
     FROM json_to_recordset($1) AS marked (key text, "callId" text, leg text, meaning jsonb)
     WHERE events.key = marked.key AND NOT events.meaning ? 'step'`,
    [asJson(events.flatMap(({ key, mark, meaning }) => (mark ? { ...mark, key, meaning } : [])))],
  );
}
