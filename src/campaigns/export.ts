import { questionsOf } from '../conversation/flow-definition';
import type { Outcome } from '../conversation/outcomes';
import { distinctNames, EXPORT_START } from '../spreadsheets/columns';
import type { Db } from '../platform/db';
import { formatUsd } from '../platform/money';
import { type AttemptResult, type ContactResult, listAttempts, resultPages } from './results';
import { sendsTexts } from './steps';
import type { Campaign } from './store';

const DETAILS = [
  'answer',
  'reason',
  'line',
  'dialed_at',
  'answered_at',
  'ended_at',
  'talk_secs',
  'call_id',
  'carrier_id',
];

const RETRY_DETAILS = ['last_outcome', 'next_attempt_at'];

const retryCellsOf = ({ state, lastOutcome, dueAt }: ContactResult): unknown[] => [
  lastOutcome,
  state === 'later' ? dueAt?.toISOString() : null,
];

const TEXT_DETAILS = ['text_state', 'text_reason', 'texted_at', 'texted_phone', 'reply'];

const textCellsOf = ({ text, reply }: ContactResult): unknown[] => [
  text?.state,
  text?.reason,
  text?.sentAt && new Date(text.sentAt).toISOString(),
  text?.to,
  reply,
];

/** A header, then one row per row of the contact file, in its order. */
export async function* exportRows(
  db: Db,
  campaign: Campaign,
  outcomes?: Outcome[],
): AsyncGenerator<unknown[]> {
  // A campaign that texts only the unreached keeps the columns that its owner's programs know.
  const texts =
    sendsTexts({ ...campaign.definition, text_unreached: undefined }) || campaign.definition.replies;
  yield distinctNames(
    [
      ...EXPORT_START,
      ...DETAILS,
      ...RETRY_DETAILS,
      ...(texts ? TEXT_DETAILS : []),
      ...flowNamesOf(campaign),
      ...idNameOf(campaign),
    ],
    campaign.columns ?? [],
  );
  for await (const page of resultPages(db, campaign.id, outcomes))
    for (const result of page)
      yield [
        ...cellsOf(result, result.attempts),
        ...retryCellsOf(result),
        ...(texts ? textCellsOf(result) : []),
        ...flowCellsOf(result, campaign),
        ...inputOf(result, campaign),
      ];
}

/** A header, then one row per call that was placed, in the file's order. */
export async function* exportAttempts(
  db: Db,
  campaign: Campaign,
  outcomes?: Outcome[],
): AsyncGenerator<unknown[]> {
  const start = EXPORT_START.map((name) => (name === 'attempts' ? 'attempt' : name));
  yield distinctNames(
    [...start, ...DETAILS, 'caller_id', ...flowNamesOf(campaign), ...idNameOf(campaign)],
    campaign.columns ?? [],
  );
  let afterLine = 0;
  for await (const page of resultPages(db, campaign.id)) {
    const lastLine = page.at(-1)?.line ?? afterLine;
    for (const call of await listAttempts(db, campaign.id, afterLine, lastLine)) {
      if (outcomes && !outcomes.some((outcome) => outcome === call.outcome)) continue;
      yield [
        ...cellsOf(call, call.attempt),
        call.callerId,
        ...flowCellsOf(call, campaign),
        ...inputOf(call, campaign),
      ];
    }
    afterLine = lastLine;
  }
}

function cellsOf(result: ContactResult | AttemptResult, attempts: number): unknown[] {
  const { phone, outcome, key, cost, answer, reason, line, talkSecs, callId, carrierId } = result;
  const times = [result.dialedAt, result.answeredAt, result.endedAt].map((time) => time?.toISOString());
  return [
    phone,
    outcome,
    attempts,
    key,
    formatUsd(cost),
    answer,
    reason,
    line,
    ...times,
    talkSecs,
    callId,
    carrierId,
  ];
}

const flowNamesOf = ({ definition }: Campaign): string[] =>
  definition.flow ? ['last_step', ...questionsOf(definition).map((question) => `answer_${question}`)] : [];

const flowCellsOf = (
  { lastStep, answers }: ContactResult | AttemptResult,
  { definition }: Campaign,
): unknown[] =>
  definition.flow
    ? [
        lastStep,
        ...questionsOf(definition).map((question) =>
          Object.hasOwn(answers, question) ? answers[question] : null,
        ),
      ]
    : [];

const idNameOf = ({ definition }: Campaign): string[] => (definition.id_column ? ['row_id'] : []);

/** Its id and its cells. Those of a row that has too many go into its last column, so that none is lost. */
function inputOf({ rowId, cells }: ContactResult | AttemptResult, campaign: Campaign): unknown[] {
  const columns = campaign.columns ?? [];
  return [
    ...idNameOf(campaign).map(() => rowId),
    ...columns.map((_name, index) =>
      index < columns.length - 1 ? cells[index] : cells.slice(index).join(', '),
    ),
  ];
}
