import { type ParsedElementInfo, Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { errorMessage, Refusal } from '../platform/errors';
import { giveWay } from '../platform/give-way';
import { MAX_COLUMNS, MAX_JSON_BYTES, MAX_LINES, MB, rowTooLong, tooLarge } from './limits';
import type { RowBatches } from './rows';

const BATCH_ROWS = 200;
const SHAPE = 'Give an array of objects, like [{"phone": "+12025550143", "name": "Ada"}].';

/** A text file may begin with a bracket too, as in `[Phone],[Name]`. */
export const beginsAsJson = (start: string): boolean => /^\uFEFF?\s*(\{\s*["}]|\[\s*[[{"\]\d])/.test(start);

/** A long id or a price must not be rounded. */
class TextTokenizer extends Tokenizer {
  protected override parseNumber(digits: string): number {
    return digits as unknown as number;
  }
}

/**
 * The objects of a JSON array, which may be the field of an object, as a header on line 0 and rows from line 1. They are
 * held in memory, since the last of them may bring a new column.
 */
export async function* jsonRows(bytes: AsyncGenerator<Buffer, void>, start: string): RowBatches {
  const columns = new Map<string, number>();
  const rows: string[][] = [];
  function add(item: unknown): void {
    const line = rows.length + 1;
    if (line > MAX_LINES) throw tooLarge(`The JSON has more than ${MAX_LINES.toLocaleString('en')} rows`);
    if (Array.isArray(item)) throw new Refusal(`Row ${line} of the JSON is an array. ${SHAPE}`);
    const cells: string[] = [];
    for (const [name, value] of Object.entries(typeof item === 'string' ? { phone: item } : (item ?? {}))) {
      if (!columns.has(name)) columns.set(name, columns.size);
      if (columns.size > MAX_COLUMNS) throw rowTooLong(line);
      cells[columns.get(name) as number] = String(value ?? '');
    }
    rows.push(cells);
  }
  await parse(bytes, /^\uFEFF?\s*\{/.test(start) ? 2 : 1, add, () => rows.length + 1);
  if (rows.length === 0) throw new Refusal(`The JSON has no rows. ${SHAPE}`);

  yield [{ line: 0, cells: [...columns.keys()] }];
  for (let at = 0; at < rows.length; at += BATCH_ROWS)
    yield rows
      .slice(at, at + BATCH_ROWS)
      .map((cells, index) => ({ line: at + index + 1, cells: Array.from(cells, (cell = '') => cell) }));
}

/** Hands over each item of the array whose items are `depth` deep. */
async function parse(
  bytes: AsyncGenerator<Buffer, void>,
  depth: number,
  onItem: (item: unknown) => void,
  nextLine: () => number,
): Promise<void> {
  const tokenizer = new TextTokenizer();
  const parser = new TokenParser({ paths: [`$${'.*'.repeat(depth)}`], keepStack: false });
  let [open, fields, size] = [0, 0, 0];
  tokenizer.onToken = (parsed) => {
    const { token } = parsed;
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) open++;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) open--;
    if (open > depth + 1)
      throw new Refusal(`Row ${nextLine()} of the JSON has a value that is no text or number. ${SHAPE}`);
    if (token === TokenType.COMMA && ++fields > MAX_COLUMNS) throw rowTooLong(nextLine());
    parser.write(parsed);
  };
  parser.onValue = ({ value, key }: ParsedElementInfo) => {
    if (typeof key !== 'number')
      throw new Refusal(`The JSON holds an object where its rows belong. ${SHAPE}`);
    fields = 0;
    onItem(value);
  };
  const checked = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      throw new Refusal(`The JSON is broken at row ${nextLine()}: ${errorMessage(error).slice(0, 200)}`);
    }
  };
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > MAX_JSON_BYTES)
      throw tooLarge(`The JSON is larger than ${MAX_JSON_BYTES / MB} MB`, 'Send so many rows as CSV.');
    checked(() => tokenizer.write(chunk));
    await giveWay();
  }
  checked(() => tokenizer.end());
  if (open > 0) throw new Refusal(`The JSON is cut short at row ${nextLine()}.`);
}
