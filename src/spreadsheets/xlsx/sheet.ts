import { Refusal } from '../../platform/errors';
import { MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROW_CHARS, MB, rowTooLong, tooLarge } from '../limits';
import type { RawSheet, ReadOptions, RowBatches, TableRow } from '../rows';
import { Archive, damaged, type XmlReader } from './archive';
import { columnOf, mergeFiller } from './merges';
import { numberShower } from './shown';
import { CellText } from './texts';
import { isTrue, readWorkbook, type SheetEntry, type Workbook } from './workbook';

const EXCEL_DAY_OF_1970 = 25_569;
const DAY_MS = 86_400_000;

type ShowCell = (stored: string, cell: Record<string, string>) => string;

/** The chosen sheets of a workbook, each cell as Excel shows it. A sheet can be read until the next is asked for. */
export async function* xlsxSheets(
  bytes: AsyncIterable<Buffer>,
  options: ReadOptions,
): AsyncGenerator<RawSheet, void> {
  const archive = await Archive.open(bytes);
  try {
    const workbook = await readWorkbook(archive);
    const chosen = chosenSheets(workbook.sheets, options);
    if (chosen.reduce((size, { path }) => size + archive.sizeOf(path), 0) > MAX_FILE_BYTES)
      throw tooLarge(`The workbook unzips to more than ${MAX_FILE_BYTES / MB} MB`, 'Save it as CSV.');
    if (new Set(chosen.map(({ path }) => path.toLowerCase())).size < chosen.length)
      throw damaged('two of its sheets are one');
    const show = cellShower(workbook, options.country);
    for (const sheet of chosen) {
      const others = workbook.sheets.filter((other) => other !== sheet).map(({ name }) => name);
      yield { name: sheet.name, others, batches: rowsOf(archive, sheet.path, show) };
    }
  } finally {
    archive.close();
  }
}

function chosenSheets(sheets: SheetEntry[], { sheet: wanted, everySheet }: ReadOptions): SheetEntry[] {
  if (everySheet && !wanted) return sheets;
  const key = (name: string): string => name.trim().toLowerCase();
  const sheet = sheets.find(({ name, visible }) => (wanted ? key(name) === key(wanted) : visible));
  if (sheet) return [sheet];
  if (!wanted) throw damaged('it has no visible sheet');
  const names = sheets.map(({ name }) => name).join(', ');
  throw new Refusal(`The workbook has no sheet "${wanted}". Its sheets are: ${names.slice(0, 1000)}.`);
}

async function* rowsOf(archive: Archive, path: string, show: ShowCell): RowBatches {
  const fillMerged = await mergeFiller(archive, path);
  const batch: TableRow[] = [];
  const reader = rowReader(show, (row) => {
    fillMerged(row);
    batch.push(row);
  });
  const pieces = archive.scan(path, MAX_FILE_BYTES, reader);
  try {
    while (!(await pieces.next()).done) yield batch.splice(0);
  } finally {
    await pieces.return(undefined);
  }
}

function rowReader(show: ShowCell, take: (row: TableRow) => void): XmlReader {
  const value = new CellText();
  let row: TableRow = { line: 0, cells: [] };
  let cell: Record<string, string> = {};
  let [column, chars] = [-1, 0];
  return {
    open(name, attributes) {
      value.open(name);
      if (name === 'c') {
        cell = attributes;
        column = attributes.r ? columnOf(attributes.r) : column + 1;
      } else if (name === 'row') {
        const line = Math.max(Math.trunc(Number(attributes.r)) || 0, row.line + 1);
        row = {
          line,
          cells: [],
          width: Infinity,
          hidden: isTrue(attributes.hidden) || attributes.ht === '0',
        };
        [column, chars] = [-1, 0];
      }
    },
    text: (text) => value.add(text),
    close(name) {
      value.close(name);
      if (name === 'row' && row.cells.length > 0) take(row);
      const stored = name === 'c' && value.take(cell.t ?? 'n');
      if (!stored) return;
      const shown = show(stored, cell);
      chars += shown.length;
      if (column >= MAX_COLUMNS || chars > MAX_ROW_CHARS) throw rowTooLong(row.line);
      while (row.cells.length < column) row.cells.push('');
      row.cells[column] = shown;
    },
  };
}

function cellShower(workbook: Workbook, country: string | undefined): ShowCell {
  const showNumber = numberShower(workbook, country);
  const showDate = numberShower({ ...workbook, datesFrom1904: false }, country);
  return (stored, { t: type = 'n', s: style = '0' }) => {
    if (type === 's') return workbook.textAt(Number(stored));
    if (type === 'b') return isTrue(stored.toLowerCase()) ? 'TRUE' : 'FALSE';
    if (type === 'e') return '#N/A';
    if (type === 'n' && stored.trim() && Number.isFinite(Number(stored)))
      return showNumber(Number(stored), Number(style));
    const time = type === 'd' ? Date.parse(stored.slice(0, 40).replace(/(T[\d:.]+)$/, '$1Z')) : NaN;
    return Number.isNaN(time) ? stored : showDate(time / DAY_MS + EXCEL_DAY_OF_1970, Number(style));
  };
}
