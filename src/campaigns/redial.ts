import type { Outcome } from '../conversation/outcomes';
import type { Context } from '../context';
import { asBulkWork } from '../platform/bulk-work';
import { Refusal } from '../platform/errors';
import { copiedList, IS_LISTED, type Progress } from './copied-list';
import type { Definition } from './definition';
import { createDraft, orDiscard } from './drafts';
import { isCorrected } from './follow-up';
import { fillDraft } from './import';
import type { Campaign } from './store';

/** Makes a draft of the rows of a campaign that ended in these outcomes. They keep their line numbers. */
export async function draftRedial(
  context: Context,
  source: Campaign,
  outcomes: Outcome[],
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
  const id = await createDraft(context, source.tenantId, other ?? sameAgain(source), { sourceId: source.id });
  const choice = {
    where: `state = 'done' AND outcome = ANY ($4) AND ${IS_LISTED}`,
    values: [outcomes],
    progress,
  };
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
