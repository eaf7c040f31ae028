import type { Readable } from 'node:stream';
import type { Pool } from 'pg';
import { type ListOptions, readList } from '../spreadsheets/list';
import { readPhone } from '../spreadsheets/phones';
import { lock, noteGrowth, transaction } from '../platform/db';
import { countryFor, enter, type List } from './do-not-call-list';

export interface ImportResult {
  rows: number;
  added: number;
  /** On the list from an import already, or more than once in the file. */
  known: number;
  refused: number;
  /** The first of the refused rows. */
  refusals: { line: number; value: string; reason: string }[];
}

const BATCH = 5000;
const MAX_REFUSALS_SHOWN = 1000;

/** A row that cannot be read does not keep the others off the list. A file that cannot be read to its end adds nothing. */
export async function importNumbers(
  db: Pool,
  list: List & ListOptions,
  source: Readable,
): Promise<ImportResult> {
  const country = await countryFor(db, list);
  const imported = await transaction(db, async (tx) => {
    // Two imports that share numbers would otherwise deadlock.
    await lock(tx, `do-not-call import:${list.tenantId ?? ''}`);
    const file = await readList(source, { ...list, country });
    const result: ImportResult = { rows: 0, added: 0, known: 0, refused: 0, refusals: [] };
    const phones: string[] = [];
    for await (const { line, cells } of file.rows) {
      const value = cells[file.phoneIndex] ?? '';
      const reading = readPhone(value, country);
      result.rows++;
      if ('phone' in reading) phones.push(reading.phone);
      else if (result.refused++ < MAX_REFUSALS_SHOWN)
        result.refusals.push({ line, value: value.slice(0, 64), reason: reading.refusal });
      if (phones.length === BATCH) result.added += await enter(tx, list.tenantId, 'import', phones.splice(0));
    }
    result.added += await enter(tx, list.tenantId, 'import', phones);
    return { ...result, known: result.rows - result.refused - result.added };
  });
  await noteGrowth(db, 'do_not_call', imported.added);
  return imported;
}
