import { z } from 'zod';
import { answersOfRow } from '../calls/answers';
import { questionsOf } from '../conversation/flow-definition';
import { OUTCOMES } from '../conversation/outcomes';
import type { Context } from '../context';
import { asBulkWork } from '../platform/bulk-work';
import { Refusal } from '../platform/errors';
import { type Choice, copiedList, IS_LISTED, type Progress } from './copied-list';
import type { Definition } from './definition';
import { createDraft, orDiscard } from './drafts';
import { isCorrected } from './follow-up';
import { fillDraft } from './import';
import type { Campaign } from './store';

/** A row must fit all that is given. */
export const redialChoice = z.object({
  outcomes: z.array(z.enum(OUTCOMES)).min(1).optional(),
  answers: z
    .array(z.string().min(1).max(100))
    .min(1)
    .max(100)
    .optional()
    .describe('Rows that gave one of these'),
  unanswered: z.boolean().optional().describe('Rows that gave no answer'),
  question: z
    .string()
    .max(200)
    .optional()
    .describe('The step of a flow that `answers` or `unanswered` is about'),
  all: z.boolean().optional().describe('Every row'),
});

type RedialChoice = z.output<typeof redialChoice>;

function conditionOf(
  { definition }: Campaign,
  { outcomes, answers, unanswered, question, all }: RedialChoice,
): Choice {
  const byAnswer = Boolean(answers ?? unanswered);
  const questions = questionsOf(definition);
  if (Boolean(all) === Boolean(outcomes ?? byAnswer) || (answers && unanswered))
    throw new Refusal(
      'Choose the rows in one of these ways: by outcome, by answer, those with no answer, or all. Only the outcome can go with another.',
    );
  if (question !== undefined && !(byAnswer && questions.includes(question)))
    throw new Refusal(
      byAnswer
        ? `It has no question "${question}". Its questions are: ${questions.join(', ') || 'none'}.`
        : 'Say which answers to that question are meant, or ask for those with none.',
    );
  // To pass an identity check is not to answer.
  const asked = question
    ? [question]
    : (definition.flow ?? []).flatMap(({ id, ask, expect }) => (ask && !expect && id) || []);
  const given = `ARRAY(SELECT value FROM jsonb_each_text(${answersOfRow('c')}) WHERE key = ANY ($6))`;
  const own = question ? "'{}'::text[]" : 'array_remove(ARRAY[answer], NULL)';
  const wanted = answers && !question ? own : `(${given} || ${own})`;
  return {
    where: `state = 'done' AND ${IS_LISTED} AND ($4::text[] IS NULL OR outcome = ANY ($4)) AND ($5::text[] IS NULL OR ${wanted} && $5)
      AND ($7::boolean IS NOT TRUE OR (${given} || ${own}) = '{}')`,
    values: [outcomes, answers, asked, unanswered],
  };
}

/** Makes a draft of some rows of a campaign that is over. They keep their line numbers. */
export async function draftRedial(
  context: Context,
  source: Campaign,
  chosen: RedialChoice & { end_at?: string | null | undefined },
  other?: Definition,
  progress?: Progress,
): Promise<string> {
  if (!source.finishedAt)
    throw new Refusal(
      'This campaign is not over, so its outcomes may still change. Wait for its end, or cancel it.',
      'conflict',
    );
  if (!other && (await isCorrected(context.db, source.id)))
    throw new Refusal(
      'This campaign has been corrected, so its words are out of date. Redial the correction instead.',
      'conflict',
    );
  const choice = { ...conditionOf(source, chosen), progress };
  const end = chosen.end_at === undefined ? {} : { end_at: chosen.end_at ?? undefined };
  const definition = { ...(other ?? sameAgain(source)), ...end };
  const id = await createDraft(context, source.tenantId, definition, { sourceId: source.id });
  await orDiscard(context, id, () =>
    asBulkWork(source.tenantId, () =>
      fillDraft(context, id, async (draft) => copiedList(context.db, source, draft, choice)),
    ),
  );
  return id;
}

/** The end stays where it was: `+8h` or `17:00` meant a time on the first campaign's day. */
function sameAgain({ definition, name, endAt, maxChannels, dialsPerSecond }: Campaign): Definition {
  return {
    ...definition,
    name: `${name.slice(0, 190)} (redial)`,
    start_at: undefined,
    end_at: endAt?.toISOString(),
    max_channels: maxChannels ?? undefined,
    dials_per_second: dialsPerSecond ?? undefined,
  };
}
