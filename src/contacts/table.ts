import { pipeline, type Readable } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { Refusal } from '../platform/errors';

export interface TableRow {
  /** The file's own line number. */
  line: number;
  cells: string[];
}

export interface Table {
  columns: string[];
  rows: AsyncIterable<TableRow>;
}

const MAX_ROW_BYTES = 64 * 1024;

/** A CSV file with a header, streamed. */
export async function readTable(source: Readable): Promise<Table> {
  const rows = readRows(source);
  const header = await rows.next();
  if (header.done) throw new Refusal('The contact file is empty.');
  return { columns: header.value.cells, rows };
}

async function* readRows(source: Readable): AsyncGenerator<TableRow> {
  const parser = parse({
    bom: true,
    trim: true,
    info: true,
    relax_column_count: true,
    skip_records_with_empty_values: true,
    max_record_size: MAX_ROW_BYTES,
  });
  try {
    for await (const { info, record } of pipeline(source, parser, () => undefined))
      yield { line: info.lines, cells: record };
  } catch (error) {
    throw error instanceof CsvError
      ? new Refusal(`The contact file cannot be read: ${error.message}`)
      : error;
  }
}
