import { isDeepStrictEqual } from 'node:util';
import { reservedChannels } from '../conversation/call-definition';
import { asJson, type Db, rows, storable, type Tx } from '../platform/db';
import { type Definition, hoursOf, listOptions } from './definition';
import { isHeard } from './identity';
import { requestReviews } from './reviews';
import { numberAndValues } from './same-words';
import { scheduleOf } from './schedule';
import { type Campaign, isOver } from './store';

// A draft with the identity of an earlier campaign starts that one again. Whatever differs is applied or refused.

type Field = keyof Definition;

export interface Restart {
  /** The earlier campaign, as it would be afterwards. */
  campaign: Campaign;
  changed: Field[];
  /** Why it is refused. */
  conflict?: string | undefined;
}

/** These have already decided which rows are called, or when they are tried again. */
const FIXED: Field[] = ['allow_countries', 'retry', 'urgent'];

/** Only a campaign that is over is called a second time, and only if the operator says so. */
export const startsAnew = (earlier: Campaign, again: boolean): boolean => again && isOver(earlier);

/** The options for reading a file are left out: what they decide shows in the rows. */
function changedFields({ definition: before }: Campaign, { definition: after }: Campaign): Field[] {
  return (Object.keys({ ...before, ...after }) as Field[]).filter(
    (field) => !(field in listOptions.shape) && !isDeepStrictEqual(before[field], after[field]),
  );
}

const TIMING: Field[] = [
  'start_at',
  'end_at',
  'timezone',
  'calling_hours',
  'max_channels',
  'dials_per_second',
  'max_transfers',
];

/** After these changes a campaign is checked against its end once more. */
export const movesFinish = (changed: Field[]): boolean => changed.some((field) => TIMING.includes(field));

export function restartOf(earlier: Campaign, draft: Campaign): Restart {
  const unchanged = { campaign: earlier, changed: [] };
  if (isOver(earlier)) return unchanged;
  const [before, after] = [earlier.definition, draft.definition];
  const changed = changedFields(earlier, draft);

  // Rows get their time zones at the import, and only if there are calling hours.
  const lacksZones = hoursOf(before) === 'any' && hoursOf(after) !== 'any';
  const fixed = changed.filter((field) => FIXED.includes(field) || (field === 'calling_hours' && lacksZones));
  if (fixed.length > 0) {
    const { id } = earlier;
    return {
      ...unchanged,
      conflict: `This is campaign ${id} again, whose ${fixed.join(' and ')} cannot change while it is open. Nothing was changed. Put that back, or cancel it and call the rest with "ringtrue campaign redial ${id} --outcome cancelled --file FILE".`,
    };
  }
  const campaign = withChanges(earlier, after, changed);
  if (campaign.startAt && campaign.endAt && campaign.endAt <= campaign.startAt)
    return {
      ...unchanged,
      conflict: `end_at: must be after the start of campaign ${earlier.id}, which this is again.`,
    };
  return { campaign, changed };
}

/** Why a draft is refused under its key. Without a key, other words or rows would have made another identity. */
export async function keyConflict(db: Db, earlier: Campaign, draft: Campaign): Promise<string | undefined> {
  if (!draft.key) return undefined;
  const heard = changedFields(earlier, draft).filter(isHeard).join(' and ');
  const other =
    heard || ((await listPrint(db, earlier)) !== (await listPrint(db, draft)) && 'list of contacts');
  if (!other) return undefined;
  return `This key belongs to campaign ${earlier.id}, which was started with a different ${other}. Nothing was changed. Use a new key to call everyone in this file.`;
}

/** The same for the same numbers and spoken values, in any order. */
async function listPrint(db: Db, campaign: Campaign): Promise<string | undefined> {
  const found = await db.query<{ print: string }>(
    `SELECT sum(hashtextextended(${numberAndValues(campaign, 'contacts')}, 0))::text AS print
     FROM contacts WHERE campaign_id = $1 AND outcome IS DISTINCT FROM 'duplicate'`,
    [campaign.id],
  );
  return found.rows[0]?.print;
}

/** What the file still says as before is left alone: `+8h` does not move, and a pace that was set by hand stays. */
function withChanges(earlier: Campaign, after: Definition, changed: Field[]): Campaign {
  const has = (...fields: Field[]): boolean => fields.some((field) => changed.includes(field));
  const { startAt, endAt } = scheduleOf(after, Date.now());
  return {
    ...earlier,
    name: after.name,
    ...(movesFinish(changed) && { waitingUntil: null }),
    definition: {
      ...earlier.definition,
      ...Object.fromEntries(changed.map((field) => [field, after[field]])),
    },
    ...(has('start_at', 'timezone') && { startAt }),
    ...(has('start_at', 'end_at', 'timezone') && { endAt }),
    ...(has('max_channels') && { maxChannels: after.max_channels ?? null }),
    ...(has('dials_per_second') && { dialsPerSecond: after.dials_per_second ?? null }),
  };
}

/** The caller has locked the campaign. Calls that are up go on as they began. */
export async function saveRestart(tx: Tx, campaign: Campaign): Promise<void> {
  const { id, name, definition, maxChannels, dialsPerSecond, startAt, endAt } = campaign;
  await rows(
    tx,
    `UPDATE campaigns SET name = $2, definition = $3, max_channels = $4, dials_per_second = $5, start_at = $6, end_at = $7,
       reserved_channels = $8
     WHERE id = $1`,
    [
      id,
      storable(name),
      asJson(definition),
      maxChannels,
      dialsPerSecond,
      startAt,
      endAt,
      reservedChannels(definition),
    ],
  );
  await requestReviews(tx, [id]);
}
