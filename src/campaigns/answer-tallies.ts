import { idsOf, questionsOf } from '../conversation/flow-definition';
import { type Db, rows } from '../platform/db';
import type { Campaign } from './store';
import { WITH_ANSWER_TALLIES } from './tallies';

/** How the rows of a campaign have answered one question. */
export interface QuestionTally {
  id: string;
  answered: number;
  /** The commonest first. Empty for recordings, and for digits that can have too many values. */
  answers: { value: string; rows: number }[];
}

export interface AnswerTallies {
  questions: QuestionTally[];
  /** Rows whose latest call to reach the flow left it unfinished, by the step at which it did. */
  droppedOut: { step: string; rows: number }[];
}

/** The tally of each row's own `answer`, by key or by reply, goes under the name of that column. */
const OWN_ANSWER = 'answer';

export async function answerTalliesOf(db: Db, { id, definition }: Campaign): Promise<AnswerTallies> {
  const { flow = [], keys, replies } = definition;
  const hasOwn = replies !== undefined || Object.values(keys).some(({ record }) => record);
  if (flow.length === 0 && !hasOwn) return { questions: [], droppedOut: [] };
  const counts = await rows<{ step: string | null; value: string | null; droppedOut: boolean; rows: number }>(
    db,
    `${WITH_ANSWER_TALLIES} SELECT step, value, dropped_out AS "droppedOut", sum(contacts) AS rows FROM of_answers GROUP BY 1, 2, 3 ORDER BY 4 DESC, 2`,
    [id],
  );
  function tallyOf(step: string | null): QuestionTally {
    const given = counts.filter((count) => count.step === step && !count.droppedOut);
    return {
      id: step ?? OWN_ANSWER,
      answered: given.reduce((sum, count) => sum + count.rows, 0),
      answers: given.flatMap(({ value, rows }) => (value === null ? [] : { value, rows })),
    };
  }
  return {
    questions: [...(hasOwn ? [null] : []), ...questionsOf(definition)].map(tallyOf),
    droppedOut: idsOf(flow).flatMap((step) =>
      counts.filter((count) => count.step === step && count.droppedOut).map(({ rows }) => ({ step, rows })),
    ),
  };
}
