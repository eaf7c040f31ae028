import type { Readable } from 'node:stream';
import type { CountryCode } from 'libphonenumber-js/max';
import { Refusal } from '../platform/errors';
import { looseName, mayNamePhone, namesPhone, withOriginalNames } from './columns';
import { openSheet, type ReadOptions, type TableRow } from './table';

export interface ListOptions extends ReadOptions {
  country?: CountryCode | undefined;
  /** A name, or a position counted from 1. */
  phone_column?: string | number | undefined;
}

export interface Layout {
  columns: string[];
  phoneIndex: number;
  /** 0 if the file has no header. */
  headerLine: number;
}

export interface ContactList extends Layout {
  rows: AsyncIterable<TableRow>;
  /** Lets go of the file, for a reader that may give up before the first row. */
  close?(): Promise<unknown>;
}

/** A file of phone numbers, with or without a header, streamed. */
export async function readList(source: Readable, options: ListOptions = {}): Promise<ContactList> {
  const { head, rowsAfter, close } = await openSheet(source, options);
  try {
    const layout = layoutOf(head, options.phone_column);
    const { length } = layout.columns;
    const written = head.find(({ line }) => line >= layout.headerLine)?.width ?? 0;
    // A note beside the table is harmless. Cells past the header's end mean that a separator has shifted the row.
    const withoutNotes = (row: TableRow): TableRow =>
      row.cells.length > length && row.cells.length <= written
        ? { ...row, cells: row.cells.slice(0, length) }
        : row;
    return { ...layout, rows: rowsAfter(layout.headerLine, withoutNotes), close };
  } catch (error) {
    await close();
    throw error;
  }
}

const DATE = /^(\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4})$/;
const looksLikePhone = (cell = ''): boolean =>
  /^['+(\p{Cf}]*(\d[\s\p{Pd}\p{Cf}()./]*){7,17}$/u.test(cell) && !DATE.test(cell);
const hasPhone = ({ cells }: TableRow): boolean => cells.some((cell) => looksLikePhone(cell));
const indexesOf = (cells: string[], wanted: (cell: string, index: number) => boolean): number[] =>
  cells.flatMap((cell, index) => (wanted(cell, index) ? [index] : []));

function layoutOf(head: TableRow[], chosen: string | number | undefined): Layout {
  const position = /^[1-9]\d*$/.test(String(chosen)) ? Number(chosen) - 1 : undefined;
  const tests =
    chosen === undefined || position !== undefined
      ? [(name: string) => looseName(name) === 'phone', namesPhone, mayNamePhone]
      : [(name: string) => looseName(name) === looseName(String(chosen))];
  const header = namedHeader(head, tests) ?? unnamedHeader(head);
  const body = head.filter(({ line }) => line > (header?.line ?? 0));
  const widest = Math.max(0, ...body.map(({ cells }) => cells.length));
  const width = Math.max(header?.cells.length ?? 0, Math.min(widest, header?.width ?? Infinity));
  const columns = withOriginalNames(
    Array.from({ length: width }, (_none, index) => header?.cells[index] || `column${index + 1}`),
  );

  const named = header && tests.map((test) => indexesOf(header.cells, test)).find(({ length }) => length > 0);
  const holdsPhones = (_name: string, index: number): boolean =>
    (width === 1 && body.some(({ cells }) => /\d{5}/.test(cells.join()))) ||
    body.filter(({ cells }) => looksLikePhone(cells[index])).length * 2 > body.length;
  // Under a header, numbers with an unknown name may be accounts or faxes.
  const unnamed = chosen === undefined && (!header || width === 1) ? indexesOf(columns, holdsPhones) : [];
  const candidates = position === undefined ? (named ?? unnamed) : position < width ? [position] : [];
  const [phoneIndex] = candidates;
  if (phoneIndex === undefined || candidates.length > 1) throw unclear(head, columns, candidates, chosen);
  if (!header) columns[phoneIndex] = 'phone';
  return { columns, phoneIndex, headerLine: header?.line ?? 0 };
}

/** The row that names a phone column. A title just above it may say "Phone" too. */
function namedHeader(head: TableRow[], tests: ((name: string) => boolean)[]): TableRow | undefined {
  const names = (row: TableRow): boolean => !hasPhone(row) && tests.some((test) => row.cells.some(test));
  const first = head.findIndex(names);
  const [header, next] = [head[first], head[first + 1]];
  if (!header) return undefined;
  // In a list with no header, "mobile" is a value, and the row that has it may lack its number.
  const above = head.slice(0, first).filter(hasPhone);
  if (above.some(({ cells }) => cells.length >= header.cells.length && cells.length > 2)) return undefined;
  return header.cells.length === 1 && next && next.cells.length > 1 && names(next) ? next : header;
}

/** A row of words above the first number. With no header every row is counted, a title too. */
function unnamedHeader(head: TableRow[]): TableRow | undefined {
  const first = head.findIndex(hasPhone);
  const isWords = ({ cells }: TableRow): boolean => !cells.some((cell) => /\d{3}/.test(cell));
  if (first < 0) return head.find(({ cells }) => cells.length > 1) ?? head.slice(0, 1).find(isWords);
  const phoneAt = head[first]?.cells.findIndex((cell) => looksLikePhone(cell)) ?? 0;
  return head
    .slice(0, first)
    .find(
      (row) =>
        row.cells[phoneAt] && isWords(row) && (row.cells.length > 1 || head[first]?.cells.length === 1),
    );
}

function unclear(
  head: TableRow[],
  columns: string[],
  candidates: number[],
  chosen: string | number | undefined,
): Refusal {
  if (head[0]?.width === Infinity && !head.some(hasPhone))
    return new Refusal(
      'This sheet of the workbook has no phone numbers. Choose another with `sheet` (or --sheet).',
    );
  const found =
    candidates.length > 1
      ? `The file has several phone columns: ${candidates.map((index) => columns[index]).join(', ')}.`
      : `The file has no ${chosen === undefined ? 'phone column' : `column "${chosen}"`}. Its columns are: ${columns.join(', ').slice(0, 1000)}.`;
  return new Refusal(
    `${found} Choose one by its name or position with \`phone_column\` (or --phone-column).`,
  );
}
