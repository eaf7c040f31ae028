import type { Readable } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import { looseName } from '../spreadsheets/columns';
import { openSheet, type ReadOptions, type TableRow } from '../spreadsheets/table';
import { errorMessage, Refusal } from '../platform/errors';
import type { Rate } from '../conversation/pricing';
import { readPrefix, readPrice, readSecs } from './rate-cells';

export interface PrefixRate extends Rate {
  prefix: string;
}

export interface RateFile {
  rates: PrefixRate[];
  /** Reported, because a misspelt optional column would otherwise make something free. */
  ignoredColumns: string[];
}

const REQUIRED = ['prefix', 'per_minute', 'first_secs', 'next_secs', 'per_sms'] as const;
const COLUMNS = [...REQUIRED, 'per_call', 'per_transfer'] as const;
type Column = (typeof COLUMNS)[number];

const isColumn = (name: string): boolean => COLUMNS.map(looseName).includes(looseName(name));

const MAX_RATES = 500_000;
const MAX_MISTAKES = 10;

/** Reads a whole rates file, or refuses it with its first mistakes by line. */
export async function readRateFile(source: Readable, options: ReadOptions): Promise<RateFile> {
  const { head, rowsAfter, close } = await openSheet(source, options);
  const known = ({ cells }: TableRow): number => cells.filter(isColumn).length;
  const header = head.reduce((best, row) => (known(row) > known(best) ? row : best));
  return readRates(header.cells, rowsAfter(header.line)).finally(close);
}

async function readRates(columns: string[], rows: AsyncIterable<TableRow>): Promise<RateFile> {
  const readRow = rowReader(columns);
  const found = new Map<string, { line: number; rate: PrefixRate }>();
  const mistakes: string[] = [];
  let count = 0;
  for await (const { line, cells } of rows) {
    if (++count > MAX_RATES)
      throw new Refusal(`A rates file may have at most ${MAX_RATES} rows.`, 'too_large');
    try {
      const rate = readRow(cells);
      const earlier = found.get(rate.prefix);
      if (!earlier) found.set(rate.prefix, { line, rate });
      else if (!isDeepStrictEqual(earlier.rate, rate))
        throw new Refusal(`this prefix has another rate on line ${earlier.line}`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (mistakes.push(`line ${line}: ${error.message}`) === MAX_MISTAKES) break;
    }
  }
  if (mistakes.length > 0) throw new Refusal(['No rate was changed. Mend the file:', ...mistakes].join('\n'));
  if (found.size === 0) throw new Refusal('The rates file has a header and no rates.');
  return {
    rates: Array.from(found.values(), ({ rate }) => rate),
    ignoredColumns: columns.filter((name) => name && !isColumn(name)),
  };
}

function rowReader(columns: string[]): (cells: string[]) => PrefixRate {
  const keys = columns.map(looseName);
  const places = new Map(COLUMNS.map((column) => [column, keys.indexOf(looseName(column))]));
  const missing = REQUIRED.filter((column) => places.get(column) === -1);
  if (missing.length > 0)
    throw new Refusal(
      `The rates file has no column ${missing.join(', ')}. Its columns are: ${columns.join(', ')}.`,
    );
  const doubled = COLUMNS.find((column) => keys.lastIndexOf(looseName(column)) !== places.get(column));
  if (doubled) throw new Refusal(`The rates file has two columns named ${doubled}. Remove one.`);

  return (cells) => {
    // An unquoted decimal comma moves every later cell along, where it might still pass for a price.
    if (cells.length > columns.length)
      throw new Refusal(
        'it has more cells than the header; write decimals with a point, and quote text with commas',
      );
    const read = <Value>(column: Column, reader: (cell: string) => Value, blank = ''): Value => {
      const cell = cells[places.get(column) ?? -1] || blank;
      try {
        return reader(cell);
      } catch (error) {
        throw new Refusal(
          [column, cell && JSON.stringify(cell.slice(0, 40)), errorMessage(error)].filter(Boolean).join(' '),
        );
      }
    };
    return {
      prefix: read('prefix', readPrefix),
      perMinute: read('per_minute', readPrice),
      firstSecs: read('first_secs', readSecs),
      nextSecs: read('next_secs', readSecs),
      perSms: read('per_sms', readPrice),
      perCall: read('per_call', readPrice, '0'),
      perTransfer: read('per_transfer', readPrice, '0'),
    };
  };
}
