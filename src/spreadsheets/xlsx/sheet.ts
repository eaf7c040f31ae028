import { MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROW_CHARS, rowTooLong } from '../limits';
import type { ReadOptions, RowBatches, TableRow } from '../rows';
import { Archive, type XmlReader } from './archive';
import { numberShower } from './shown';
import { CellText, readWorkbook, type Workbook } from './workbook';

const EXCEL_DAY_OF_1970 = 25_569;
const DAY_MS = 86_400_000;

/** The rows of one sheet of a workbook, each cell as Excel shows it. */
export async function* xlsxRows(bytes: AsyncIterable<Buffer>, { sheet, country }: ReadOptions): RowBatches {
  const archive = await Archive.open(bytes);
  try {
    const workbook = await readWorkbook(archive, sheet);
    const batch: TableRow[] = [];
    const pieces = archive.scan(workbook.sheetPath, MAX_FILE_BYTES, rowReader(workbook, country, batch));
    try {
      while (!(await pieces.next()).done) yield batch.splice(0);
    } finally {
      await pieces.return(undefined);
    }
  } finally {
    archive.close();
  }
}

function rowReader(workbook: Workbook, country: string | undefined, batch: TableRow[]): XmlReader {
  const show = cellShower(workbook, country);
  const value = new CellText();
  let row: TableRow = { line: 0, cells: [] };
  let cell: Record<string, string> = {};
  let column = -1;
  return {
    open(name, attributes) {
      value.open(name);
      if (name === 'row') {
        row = {
          line: Math.max(Math.trunc(Number(attributes.r)) || 0, row.line + 1),
          cells: [],
          width: Infinity,
        };
        column = -1;
      } else if (name === 'c') {
        cell = attributes;
        column = attributes.r ? columnOf(attributes.r) : column + 1;
      }
    },
    text(text) {
      value.add(text);
      if (value.length > MAX_ROW_CHARS) throw rowTooLong(row.line);
    },
    close(name) {
      value.close(name);
      if (name === 'row' && row.cells.length > 0) batch.push(row);
      const stored = name === 'c' && value.take();
      if (!stored) return;
      if (column >= MAX_COLUMNS) throw rowTooLong(row.line);
      while (row.cells.length < column) row.cells.push('');
      row.cells[column] = show(stored, cell);
    },
  };
}

function cellShower(
  workbook: Workbook,
  country: string | undefined,
): (stored: string, cell: Record<string, string>) => string {
  const showNumber = numberShower(workbook, country);
  const showDate = numberShower({ ...workbook, datesFrom1904: false }, country);
  return (stored, { t: type = 'n', s: style = '0' }) => {
    if (type === 's') return workbook.texts[Number(stored)] ?? '';
    if (type === 'b') return stored === '1' ? 'TRUE' : 'FALSE';
    // #N/A and its kind are a missing value, and must not be spoken.
    if (type === 'e') return '';
    if (type === 'n' && Number.isFinite(Number(stored))) return showNumber(Number(stored), Number(style));
    const time = type === 'd' ? Date.parse(stored.replace(/(T[\d:.]+)$/, '$1Z')) : NaN;
    return Number.isNaN(time) ? stored : showDate(time / DAY_MS + EXCEL_DAY_OF_1970, Number(style));
  };
}

/** From a reference such as `AB12`, counting from 0. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) > 64; at++)
    column = column * 26 + (reference.charCodeAt(at) & 31);
  return Math.max(0, column - 1);
}
