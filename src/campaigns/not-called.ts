import type { Outcome } from '../conversation/outcomes';
import { AWAITS_REVIEW, ON_DO_NOT_CALL } from '../permission/do-not-call';
import { PASSES_FIRST } from '../permission/reminders';
import { type Db, rows } from '../platform/db';
import { type ContactResult, listResults, resultsAt } from './results';
import { LISTED_ROWS, type RowGroup } from './set-aside';
import { WITH_TALLIES } from './tallies';

/** The rows of a draft that are not called: those that the import refused, and those set aside since. */
export interface NotCalled {
  notCalled: { outcome: Outcome; reason: string; rows: number }[];
  /** The first of those that opted out, of those held for review, and of the others. */
  optedOut: ContactResult[];
  held: ContactResult[];
  refused: ContactResult[];
}

function reasonsIn(db: Db, id: string, uncalled: RowGroup[]): Promise<NotCalled['notCalled']> {
  return rows(
    db,
    `${WITH_TALLIES} SELECT outcome, reason, sum(rows) AS rows FROM (
       SELECT outcome, coalesce(reason, $3) AS reason, contacts AS rows FROM of_contacts WHERE outcome IS NOT NULL
       UNION ALL SELECT * FROM json_to_recordset($2) AS aside (outcome text, reason text, rows integer)
     ) refused GROUP BY 1, 2 ORDER BY 3 DESC, 2 LIMIT ${LISTED_ROWS}`,
    // The tallies keep no reason for those that have expired.
    [id, JSON.stringify(uncalled), PASSES_FIRST],
  );
}

export async function notCalledIn(db: Db, id: string, uncalled: RowGroup[]): Promise<NotCalled> {
  const first = <Row extends { line: number }>(some: Row[]): Row[] =>
    some.sort((a, b) => a.line - b.line).slice(0, LISTED_ROWS);
  async function listOf(
    stored: ContactResult[],
    wanted: (reason: string | null) => boolean,
  ): Promise<ContactResult[]> {
    const fates = first(
      uncalled.flatMap(({ outcome, reason, lines }) =>
        wanted(reason) ? lines.map((line) => ({ line, outcome, reason })) : [],
      ),
    );
    const found = await resultsAt(
      db,
      id,
      fates.map(({ line }) => line),
    );
    return first([
      ...stored,
      ...found.map((row, index) => ({ ...row, ...fates[index], state: 'done' as const })),
    ]);
  }
  const outcomes: Outcome[] = ['invalid_number', 'suppressed', 'duplicate', 'expired'];
  return {
    notCalled: await reasonsIn(db, id, uncalled),
    optedOut: await listOf(
      await listResults(db, id, { outcomes: ['suppressed'], reason: ON_DO_NOT_CALL }, LISTED_ROWS),
      (reason) => reason === ON_DO_NOT_CALL,
    ),
    held: await listOf([], (reason) => reason === AWAITS_REVIEW),
    refused: await listOf(
      await listResults(db, id, { outcomes, exceptReason: ON_DO_NOT_CALL }, LISTED_ROWS),
      (reason) => reason !== ON_DO_NOT_CALL && reason !== AWAITS_REVIEW,
    ),
  };
}
