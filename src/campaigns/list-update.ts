import { asJson, oneRow, rows, type Tx } from '../platform/db';
import { type ColumnChoice, nameIn } from '../spreadsheets/phone-columns';
import { SAME_AS_LINE } from '../spreadsheets/screen';
import { announceContacts } from './announcements';
import { idIndexOf } from './columns';
import { advanceContacts, lockContacts } from './contact-progress';
import { LIST_FIELDS } from './definition';
import { cellsFor, type ListUpdate, placeFor, type RowGroup, withoutNestedLoops } from './list-comparison';
import { type Action, WITHDRAWN } from './row-changes';
import { numberAndValues } from './same-words';
import { shareResults } from './shared-results';
import { stepsOf } from './steps';
import { type Campaign, getCampaign } from './store';

// Makes a started campaign's rows those of a draft. A row keeps its line, and new ones follow the last.

const BATCH = 1000;
const IS_LIVE = "c.state IN ('calling', 'texting')";

/** What a row takes from the file wherever it stands. */
const VALUES = ['cells', 'zones', 'worst_price', 'send_at', 'passes_at'];
/** What else it takes when it begins. */
const BEGINNING = ['phone', 'other_phones', 'state', 'due_at', 'channel', 'outcome', 'reason'];

interface Lists {
  campaign: Campaign;
  draft: Campaign;
}

/** SQL for the draft's rows at the lines in $4, as they would begin, each with the campaign's line for it from $3. */
function givenRows({ campaign, draft }: Lists): string {
  const channel = stepsOf(draft.definition)[0]?.do ?? 'call';
  return `(
    SELECT pair.line, ${cellsFor(campaign, draft, 'd')} AS cells, zones, send_at, passes_at, phone, other_phones,
      CASE WHEN repeats THEN 0 ELSE worst_price END AS worst_price,
      CASE WHEN repeats THEN 'done' WHEN send_at IS NOT NULL AND state = 'new' THEN 'later' ELSE state END AS state,
      CASE WHEN state = 'new' AND NOT repeats THEN send_at END AS due_at, '${channel}' AS channel,
      CASE WHEN repeats THEN 'duplicate' ELSE outcome END AS outcome, CASE WHEN repeats THEN '${SAME_AS_LINE} 0' ELSE reason END AS reason
    FROM unnest($3::integer[], $4::integer[], $5::boolean[]) AS pair (line, draft_line, repeats)
    JOIN contacts d ON d.campaign_id = $2 AND d.line = draft_line
  ) given`;
}

const taking = (columns: string[]): string => columns.map((name) => `${name} = given.${name}`).join();
const REFUSAL = "jsonb_build_object('outcome', given.outcome, 'reason', given.reason)";
/** A refused row has no zones or times, and keeps those that it had. */
const AMENDED = VALUES.map((name) =>
  name === 'cells'
    ? 'cells = given.cells'
    : `${name} = CASE given.state WHEN 'done' THEN c.${name} ELSE given.${name} END`,
).join();

/** An attempt that is under way keeps its row until it is settled. Its row then begins anew, unless it is barred. */
const renewed = (tried: boolean): string => `
  ${taking([...VALUES, ...BEGINNING.filter((name) => name !== 'state')])}, state = CASE WHEN ${IS_LIVE} THEN c.state ELSE given.state END,
  step = 0, step_phone = NULL, held_by = '', answer = NULL, concluded = false,
  barred = CASE WHEN given.state = 'done' AND (${tried} OR c.retold_at IS NOT NULL) THEN ${REFUSAL} END
  ${tried ? ", retold_at = c.retold_at || clock_timestamp(), earlier_cells = coalesce(c.earlier_cells, '[]') || jsonb_build_array(c.cells)" : ''}`;

function statementFor(action: Action, tried: boolean, lists: Lists): string {
  if (action === 'join') {
    const columns = [...VALUES, ...BEGINNING].join();
    return `INSERT INTO contacts (campaign_id, line, ${columns}) SELECT $1, line, ${columns} FROM ${givenRows(lists)}`;
  }
  const changes = {
    renew: renewed(tried),
    amend: AMENDED,
    bar: `${AMENDED}, barred = ${REFUSAL}`,
    unbar: `${AMENDED}, barred = NULL`,
    withdraw: '',
  };
  return `UPDATE contacts c SET ${changes[action]} FROM ${givenRows(lists)} WHERE c.campaign_id = $1 AND c.line = given.line`;
}

async function copyRows(
  tx: Tx,
  lists: Lists,
  { action, before, after, lines, draftLines }: RowGroup,
): Promise<void> {
  const values = [
    lists.campaign.id,
    lists.draft.id,
    lines,
    draftLines,
    lines.map(() => after === 'duplicate'),
  ];
  await withoutNestedLoops(tx, () => tx.query(statementFor(action, before?.tried ?? false, lists), values));
}

/** Closes those that have had no attempt, and returns their lines. */
async function withdraw(tx: Tx, { id }: Campaign, { before, lines }: RowGroup): Promise<number[]> {
  const closes = `(${!before?.tried} AND state IN ('new', 'later'))`;
  const set = (column: string, value: string): string =>
    `${column} = CASE WHEN ${closes} THEN ${value} ELSE ${column} END`;
  await tx.query(
    `UPDATE contacts SET barred = $3, ${set('state', "'done'")}, ${set('due_at', 'NULL')},
       ${set('outcome', "$3::jsonb ->> 'outcome'")}, ${set('reason', "$3::jsonb ->> 'reason'")}
     WHERE campaign_id = $1 AND line = ANY ($2)`,
    [id, lines, asJson(WITHDRAWN)],
  );
  return !before?.tried && before?.listing === 'open' ? lines : [];
}

const batchesOf = (lines: number[]): number[][] =>
  Array.from({ length: Math.ceil(lines.length / BATCH) }, (_none, at) =>
    lines.slice(at * BATCH, (at + 1) * BATCH),
  );

/**
 * The caller has locked the campaign, so nothing is admitted meanwhile. Calls and texts go on being settled: the rows
 * that those need are locked last, and at once.
 */
export async function updateList(
  tx: Tx,
  campaign: Campaign,
  draft: Campaign,
  update: ListUpdate,
): Promise<void> {
  const lists = { campaign, draft };
  const groups = await withLines(tx, campaign, update.groups);
  await saveLayout(tx, lists, update);
  const updated = await getCampaign(tx, campaign.id);

  for (const tried of [false, true]) {
    const some = groups.filter(({ before }) => Boolean(before?.tried) === tried);
    if (tried)
      await lockInOrder(
        tx,
        campaign.id,
        some.flatMap(({ lines }) => lines),
      );
    for (const group of some) {
      const { action, before, lines } = group;
      if (action !== 'withdraw') await copyRows(tx, lists, group);
      const closed = action === 'withdraw' ? await withdraw(tx, campaign, group) : closedBy(group);
      for (const batch of batchesOf(closed)) await announceContacts(tx, updated, batch);

      const stops = (action === 'withdraw' || action === 'bar') && before?.listing === 'open';
      if (tried && (stops || action === 'unbar'))
        for (const batch of batchesOf(lines))
          await advanceContacts(tx, updated, await lockContacts(tx, campaign.id, batch));
    }
  }
  if (groups.some(({ after }) => after === 'duplicate')) await pointDuplicates(tx, updated);
}

/** The tenant is told of a row that was open, or had a result, and that the file now refuses. */
const closedBy = ({ action, before, after, lines }: RowGroup): number[] =>
  action === 'renew' && after !== 'open' && (before?.listing === 'open' || before?.tried) ? lines : [];

/** Gives the new rows their lines, in the file's order. */
async function withLines(tx: Tx, { id }: Campaign, groups: RowGroup[]): Promise<RowGroup[]> {
  const query = 'SELECT coalesce(max(line), 0) AS last FROM contacts WHERE campaign_id = $1';
  const { last } = await oneRow<{ last: number }>(tx, query, [id]);
  const joining = Int32Array.from(
    groups.flatMap(({ action, draftLines }) => (action === 'join' ? draftLines : [])),
  ).sort();
  const lineOf = new Map(Array.from(joining, (draftLine, index) => [draftLine, last + 1 + index]));
  return groups.map((group) =>
    group.action === 'join'
      ? { ...group, lines: group.draftLines.map((line) => lineOf.get(line) as number) }
      : group,
  );
}

async function lockInOrder(tx: Tx, campaignId: string, lines: number[]): Promise<void> {
  const query = 'SELECT FROM contacts WHERE campaign_id = $1 AND line = ANY ($2) ORDER BY line FOR UPDATE';
  await tx.query(`SELECT count(*) FROM (${query}) locked`, [campaignId, lines]);
}

/** The campaign now reads its list as the draft did. */
async function saveLayout(tx: Tx, { campaign, draft }: Lists, { columns }: ListUpdate): Promise<void> {
  const options = Object.fromEntries(
    Object.entries(draft.definition).filter(([field]) => LIST_FIELDS.includes(field)),
  );
  // A phone column that is given by its position may have another among the campaign's columns.
  const moved = (choice: ColumnChoice): ColumnChoice =>
    nameIn(choice) ?? placeFor(campaign, draft, Number(choice) - 1) + 1;
  const { phone_column: phones } = draft.definition;
  if (phones !== undefined) options.phone_column = Array.isArray(phones) ? phones.map(moved) : moved(phones);
  await rows(
    tx,
    `UPDATE campaigns SET columns = $3, phone_index = $4, definition = definition - $5::text[] || $6,
       id_index = nullif($7, -1), file_use = (SELECT file_use FROM campaigns WHERE id = $2)
     WHERE id = $1`,
    [
      campaign.id,
      draft.id,
      columns,
      placeFor(campaign, draft, draft.phoneIndex),
      LIST_FIELDS,
      asJson(options),
      idIndexOf({ ...draft, columns }),
    ],
  );
}

/** A duplicate names the line of the row that is contacted for it, which in the file was another, and shares its result. */
async function pointDuplicates(tx: Tx, campaign: Campaign): Promise<void> {
  const repeats = `reason LIKE '${SAME_AS_LINE} %'`;
  const pointed = await withoutNestedLoops(tx, () =>
    tx.query<{ first: number; done: boolean }>(
      `UPDATE contacts SET reason = '${SAME_AS_LINE} ' || first, barred = CASE barred ->> 'outcome'
         WHEN 'duplicate' THEN barred || jsonb_build_object('reason', '${SAME_AS_LINE} ' || first) ELSE barred END FROM (
         SELECT unnest(array_agg(line) FILTER (WHERE ${repeats})) AS repeat, coalesce(
           (array_agg(line ORDER BY NOT concluded, barred IS NOT NULL, state = 'done', line) FILTER (WHERE (${repeats}) IS NOT TRUE))[1], min(line)
         ) AS first, bool_and(state = 'done') AS done
         FROM contacts c WHERE campaign_id = $1 AND phone IS NOT NULL GROUP BY ${numberAndValues(campaign, 'c')} HAVING bool_or(${repeats})
       ) found WHERE campaign_id = $1 AND line = repeat AND (outcome = 'duplicate' OR reason <> '${SAME_AS_LINE} ' || first)
       RETURNING first, done`,
      [campaign.id],
    ),
  );
  const told = new Set(pointed.rows.flatMap(({ first, done }) => (done ? first : [])));
  for (const batch of batchesOf([...told]))
    await announceContacts(tx, campaign, await shareResults(tx, campaign, batch));
}
