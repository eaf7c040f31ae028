import { eraseCalls, findCalls, type FoundCall } from '../../calls/erase';
import { eraseRows } from '../../campaigns/erase';
import type { Context } from '../../context';
import { eraseEvents } from '../../events/erase';
import { eraseTexts, findTexts, type FoundTexts } from '../../messages/erase';
import { eraseRequestsFor } from '../../operations/erase';
import type { Db, Tx } from '../../platform/db';
import type { Person, RowId } from '../../platform/erasure';

// Erasing a person, a retention period and deleting a campaign all come down to erasing some records.

export interface Records extends FoundTexts {
  contacts: RowId[];
  calls: FoundCall[];
}

/** These rows with their calls, texts and replies, and all others of this person. */
export async function recordsOf(db: Db, contacts: RowId[], person?: Person): Promise<Records> {
  return {
    contacts,
    calls: await findCalls(db, contacts, person),
    ...(await findTexts(db, contacts, person)),
  };
}

/** None of them may be live. Returns the ids of the single calls and texts among them. */
export async function eraseRecords({ redis }: Context, tx: Tx, records: Records): Promise<string[]> {
  const callIds = records.calls.map(({ id }) => id);
  await eraseCalls(tx, callIds);
  const sent = await eraseTexts(tx, redis, records);
  await eraseEvents(tx, { callIds, sent, received: records.received.map(({ id }) => id) });
  const singles = await eraseRows(tx, records.contacts);
  await eraseRequestsFor(tx, singles);
  return singles;
}
