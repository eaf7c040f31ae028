import type { TableRow } from '../spreadsheets/rows';
import { type Rate, worstCase } from '../conversation/pricing';
import { ratesFor } from '../ledger/rates';
import { partsOf } from '../messages/parts';
import { oneRow, rows, type Tx } from '../platform/db';
import type { Micros } from '../platform/money';
import type { Timing } from '../platform/timing';
import { ON_DO_NOT_CALL, onDoNotCall } from '../permission/do-not-call';
import { transferRates } from './drafts';
import type { Verdict } from './row-validator';
import { memoized } from '../platform/memoized';
import { scriptFor, valuesOf } from '../conversation/scripting';
import type { Campaign } from './store';
import { fill } from '../conversation/template';

export interface ValidatedRow extends TableRow {
  verdict: Verdict;
  /** The most that all of its attempts and its text can cost. */
  worstPrice?: Micros;
}

const UNRATED = 'the tenant has no rate for this destination';

/**
 * Checks batches of rows against the tenant's do-not-call list and rates, and prices those that pass, so that the
 * operator is told before the start. Admission checks each again when its turn comes.
 */
export async function openImportChecks(
  tx: Tx,
  { tenantId, definition }: Campaign,
  { columns, spoken }: { columns: string[]; spoken: number[] },
  timing: Timing,
): Promise<(batch: ValidatedRow[]) => Promise<void>> {
  const transfers = Object.fromEntries(await transferRates(tx, tenantId, definition));
  const findRates = await rateFinder(tx, tenantId);
  // A time limit depends only on how many characters and digits each value has.
  const limitSecs = memoized(
    (_sizes: string, cells: string[]) => scriptFor(definition, columns, cells, timing).timeLimitSecs,
  );
  const sizesOf = (cells: string[]): string =>
    spoken.map((index) => `${cells[index]?.length}:${cells[index]?.replace(/\D/g, '').length}`).join();
  const partsOfShape = memoized(partsOf);
  function textParts(cells: string[]): number {
    if (!definition.text_unreached) return 0;
    // Plain letters and digits all take the same room, so most rows share a count.
    const text = fill(definition.text_unreached, valuesOf(columns, cells));
    return partsOfShape(text.replace(/[A-Za-z0-9 ]/g, 'a'));
  }
  const worstPriceOf = (main: Rate, cells: string[]): Micros =>
    worstCase({ main, transfers }, limitSecs(sizesOf(cells), cells)) * definition.retry.max_attempts +
    main.perSms * textParts(cells);

  return async (batch) => {
    const phones = batch.flatMap(({ verdict }) => (verdict.outcome ? [] : verdict.phone));
    const optedOut = await optedOutAmong(tx, tenantId, phones);
    const rateOf = await findRates(phones);
    for (const row of batch) {
      if (row.verdict.outcome) continue;
      const { phone } = row.verdict;
      const main = rateOf(phone);
      if (optedOut.has(phone)) row.verdict = { phone, outcome: 'suppressed', reason: ON_DO_NOT_CALL };
      else if (!main) row.verdict = { phone, outcome: 'suppressed', reason: UNRATED };
      else row.worstPrice = worstPriceOf(main, row.cells);
    }
  };
}

async function optedOutAmong(tx: Tx, tenantId: string, phones: string[]): Promise<Set<string>> {
  // As a column the test is a look-up for each number; as a condition it could be a scan of the whole list.
  const found = await rows<{ phone: string }>(
    tx,
    `SELECT phone FROM (
       SELECT asked.phone, ${onDoNotCall('$1', 'asked.phone')} AS listed FROM unnest($2::text[]) AS asked (phone) OFFSET 0
     ) checked WHERE listed`,
    [tenantId, phones],
  );
  return new Set(found.map(({ phone }) => phone));
}

const MOST_RATES_KEPT = 50_000;

/** Numbers that agree as far as the tenant's longest prefix share a rate, so most need no look-up of their own. */
async function rateFinder(
  tx: Tx,
  tenantId: string,
): Promise<(phones: string[]) => Promise<(phone: string) => Rate | undefined>> {
  const { digits } = await oneRow<{ digits: number }>(
    tx,
    'SELECT coalesce(max(length(prefix)), 0) AS digits FROM rates WHERE tenant_id = $1',
    [tenantId],
  );
  const stemOf = (phone: string): string => phone.slice(0, 1 + digits);
  const known = new Map<string, Rate | undefined>();
  return async (phones) => {
    if (known.size > MOST_RATES_KEPT) known.clear();
    const stems = [...new Set(phones.map(stemOf))].filter((stem) => !known.has(stem));
    const rates = stems.length > 0 ? await ratesFor(tx, tenantId, stems) : undefined;
    for (const stem of stems) known.set(stem, rates?.get(stem));
    return (phone) => known.get(stemOf(phone));
  };
}
