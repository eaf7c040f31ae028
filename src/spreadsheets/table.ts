import type { Readable } from 'node:stream';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Refusal } from '../platform/errors';
import { csvRows } from './csv';
import { MAX_COLUMNS, MAX_FILE_BYTES, MAX_LINES, MAX_ROW_CHARS, MB, rowTooLong, tooLarge } from './limits';
import { peek, type ReadOptions, type RowBatches, type TableRow } from './rows';
import { xlsxRows } from './xlsx/sheet';

export type { ReadOptions, TableRow };

/** A file whose header has yet to be found. */
export interface Sheet {
  /** Its first rows that are not empty. */
  head: TableRow[];
  rowsAfter(line: number, shape?: (row: TableRow) => TableRow): AsyncIterable<TableRow>;
  close(): Promise<unknown>;
}

const HEAD_ROWS = 100;
const CHUNK_BYTES = 8 * 1024;
/** Files are read in the process that runs live calls, so they get the event loop for no longer than this. */
const TURN_MS = 4;

/** A CSV, TSV or XLSX file, streamed. Empty rows are passed over. */
export async function openSheet(source: Readable, options: ReadOptions): Promise<Sheet> {
  const file = tidied(rowsOf(source, options));
  const [first, batches] = await peek(file, (taken) => taken.flat().length >= HEAD_ROWS);
  const head = first.flat().slice(0, HEAD_ROWS);
  if (head.length === 0) throw new Refusal('The file is empty.');
  return {
    head,
    close: () => file.return(),
    async *rowsAfter(line, shape = (row) => row) {
      let turnEndsAt = 0;
      for await (const batch of batches) {
        for (const row of batch) {
          if (row.line > line) yield shape(row);
          if (performance.now() < turnEndsAt) continue;
          await yieldTurn();
          turnEndsAt = performance.now() + TURN_MS;
        }
      }
    },
  };
}

async function* rowsOf(source: Readable, options: ReadOptions): RowBatches {
  const [first, bytes] = await peek(chunksOf(source), (taken) => Buffer.concat(taken).length >= 4);
  const signature = Buffer.concat(first).toString('hex', 0, 4);
  if (signature === 'd0cf11e0')
    throw new Refusal('This is an old .xls workbook, or one with a password. Save it as plain .xlsx or CSV.');
  if (signature === '504b0304') yield* xlsxRows(bytes, options);
  else yield* csvRows(bytes, options.encoding);
}

async function* chunksOf(source: Readable): AsyncGenerator<Buffer, void> {
  let total = 0;
  // A request has to outlive a refusal, or the refusal could not be sent.
  for await (const chunk of source.iterator({ destroyOnReturn: false })) {
    const bytes = Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk as string);
    total += bytes.length;
    if (total > MAX_FILE_BYTES) throw tooLarge(`The file is larger than ${MAX_FILE_BYTES / MB} MB`);
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
  }
}

async function* tidied(batches: RowBatches): RowBatches {
  for await (const batch of batches) {
    const filled = batch.map(tidy).filter(({ cells }) => cells.length > 0);
    if (filled.length > 0) yield filled;
    else await yieldTurn();
  }
}

function tidy({ line, cells: typed, width = typed.length }: TableRow): TableRow {
  if (line > MAX_LINES) throw tooLarge(`The file has more than ${MAX_LINES.toLocaleString('en')} lines`);
  const cells = typed.map(plainValue);
  while (cells.at(-1) === '') cells.pop();
  if (cells.length > MAX_COLUMNS || cells.reduce((chars, cell) => chars + cell.length, 0) > MAX_ROW_CHARS)
    throw rowTooLong(line);
  return { line, cells, width };
}

/** Exports, ours too, write `'=x` or `="x"` so that a spreadsheet keeps a value as text. */
function plainValue(cell: string): string {
  const value = cell.trim();
  if (value[0] === "'") return value.replace(/^'(?=[=+\-@＝＋－＠])/, '');
  return value[0] === '=' ? value.replace(/^="([^"]*)"$/, '$1') : value;
}
