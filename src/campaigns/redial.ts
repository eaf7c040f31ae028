import type { Outcome } from '../conversation/outcomes';
import type { TableRow } from '../spreadsheets/rows';
import { HIDDEN } from '../spreadsheets/screen';
import type { Context } from '../context';
import { asBulkWork } from '../platform/bulk-work';
import type { Db } from '../platform/db';
import { Refusal } from '../platform/errors';
import type { Definition } from './definition';
import { createDraft, orDiscard } from './drafts';
import { fillDraft } from './import';
import { resultPages } from './results';
import type { Campaign } from './store';
import { totalsOf } from './totals';

/** Makes a draft of the rows of a campaign that ended in these outcomes. They keep their line numbers. */
export async function draftRedial(
  context: Context,
  source: Campaign,
  outcomes: Outcome[],
  definition = sameAgain(source),
  progress: (share: number) => void = () => undefined,
): Promise<string> {
  const { columns, phoneIndex } = source;
  if (!source.finishedAt || !columns || phoneIndex === null)
    throw new Refusal(
      'This campaign is not over, so its outcomes may still change. Wait for its end, or cancel it.',
      'conflict',
    );
  const id = await createDraft(context, source.tenantId, definition, { sourceId: source.id });
  await orDiscard(context, id, () =>
    asBulkWork(source.tenantId, () =>
      fillDraft(context, id, async () => ({
        columns,
        phoneIndex,
        headerLine: 0,
        rows: rowsWith(context.db, source.id, outcomes, phoneIndex, definition.include_hidden_rows, progress),
      })),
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

async function* rowsWith(
  db: Db,
  campaignId: string,
  outcomes: Outcome[],
  phoneIndex: number,
  includeHidden = false,
  progress: (share: number) => void,
): AsyncGenerator<TableRow> {
  const totals = await totalsOf(db, campaignId);
  const all = [...new Set(outcomes)].reduce((sum, outcome) => sum + (totals.outcomes[outcome] ?? 0), 0);
  let read = 0;
  for await (const page of resultPages(db, campaignId, outcomes)) {
    progress(read / Math.max(all, 1));
    read += page.length;
    for (const { line, phone, cells, reason } of page)
      yield {
        line,
        cells: phone ? cells.with(phoneIndex, phone) : cells,
        hidden: reason === HIDDEN && !includeHidden,
      };
  }
}
