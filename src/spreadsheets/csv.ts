import { finished } from 'node:stream/promises';
import { CsvError, Parser } from 'csv-parse';
import { errorCode, Refusal } from '../platform/errors';
import { MAX_ROW_CHARS, rowTooLong } from './limits';
import { peek, type RowBatches, type TableRow } from './rows';
import { separatorOf } from './separator';

const SAMPLE_CHARS = 32 * 1024;
const LINE_BREAK = /\r\r\n|\r\n|\r|\n/g;

/** Hands over each row as it is parsed. The parser's own hook for that costs more than the parsing. */
class RowParser extends Parser {
  constructor(
    delimiter: string,
    private readonly onRow: (cells: string[]) => void,
  ) {
    super({
      delimiter,
      record_delimiter: ['\r\r\n', '\r\n', '\n', '\r'],
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
    });
  }

  override push(cells: string[] | null): boolean {
    if (!cells) return super.push(null);
    // Otherwise it builds an error, stack and all, for each row that is not as wide as the first.
    Object.assign(this.info, { records: 0 });
    this.onRow(cells);
    return true;
  }
}

export function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

/** The rows of a text file with any usual separator, empty ones included. */
export async function* csvRows(bytes: AsyncGenerator<Buffer, void>, encoding = 'utf-8'): RowBatches {
  const [head, texts] = await peek(decode(bytes, encoding), (taken) => taken.join('').length >= SAMPLE_CHARS);
  const sample = head.join('');
  // Excel's own way to name the separator, on a line of its own.
  const declared = /^"?sep=(.)"?[\r\n]/i.exec(sample)?.[1];

  const batch: TableRow[] = [];
  let line = 1;
  const parser = new RowParser(declared ?? separatorOf(sample), (cells) => {
    if (!declared || line > 1) batch.push({ line, cells });
    line += linesOf(cells, line);
  });
  const parsed = finished(parser.resume()).catch((error: unknown) => error);

  let charsInRow = 0;
  for await (const text of texts) {
    if (await new Promise((resolve) => parser.write(text, resolve))) break;
    charsInRow = batch.length > 0 ? 0 : charsInRow + text.length;
    if (charsInRow > MAX_ROW_CHARS) throw rowTooLong(line);
    yield batch.splice(0);
  }
  parser.end();
  const failure = await parsed;
  if (failure) throw failure instanceof CsvError ? badQuote(line) : failure;
  yield batch;
}

async function* decode(file: AsyncGenerator<Buffer, void>, given: string): AsyncGenerator<string, void> {
  if (!isEncoding(given))
    throw new Refusal(`"${given}" is not an encoding. Usual ones are utf-8 and windows-1252.`);
  const { getBOMEncoding } = await import('@exodus/bytes/encoding-lite.js');
  const [start, bytes] = await peek(file, (taken) => Buffer.concat(taken).length >= 3);
  const encoding = getBOMEncoding(Buffer.concat(start)) ?? given;
  const decoder = new TextDecoder(encoding, { fatal: true });
  const misfit = new Refusal(
    `The file is not ${encoding} text. Save it as "CSV UTF-8", or give its encoding (\`encoding\`, or --encoding): ` +
      'Excel saves "CSV" as windows-1252, or as windows-1250 in Central Europe.',
  );
  try {
    for await (const chunk of bytes) {
      const text = decoder.decode(chunk, { stream: true });
      if (text.includes('\0')) throw misfit;
      yield text;
    }
    yield decoder.decode();
  } catch (error) {
    throw errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? misfit : error;
  }
}

function linesOf(cells: string[], line: number): number {
  let lines = 1;
  for (const cell of cells) {
    const breaks = cell.match(LINE_BREAK)?.length ?? 0;
    // The parser keeps an opening quote that was not closed properly. The rows after it would vanish into this cell.
    if (breaks > 0 && cell.startsWith('"')) throw badQuote(line);
    lines += breaks;
  }
  return lines;
}

const badQuote = (line: number): Refusal =>
  new Refusal(
    `Line ${line} has a cell that begins with a quote and does not end with one. Close the quote, or remove it.`,
  );
