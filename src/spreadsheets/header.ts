import { holdsNumber, isBareNumber } from './cells';
import { looseName, mayNamePhone, mentionsPhone, namesPhone } from './columns';
import type { TableRow } from './rows';

/** One of a file's first rows, with the places of the cells that may hold a phone number. */
export interface HeadRow extends TableRow {
  numbersAt: Set<number>;
}

/** The start of a list, divided at its header. */
export interface Head {
  header: TableRow | undefined;
  body: HeadRow[];
}

export const indexesOf = (cells: string[], wanted: (cell: string, index: number) => boolean): number[] =>
  cells.flatMap((cell, index) => (wanted(cell, index) ? [index] : []));

export const numbersIn = (rows: HeadRow[], column: number): number =>
  rows.filter(({ numbersAt }) => numbersAt.has(column)).length;

const hasNumber = ({ numbersAt }: HeadRow): boolean => numbersAt.size > 0;
const isPhone = (name: string): boolean => looseName(name) === 'phone';

/** Finds the header among a file's first rows. A row that holds a number is never one. */
export function headOf(firstRows: TableRow[], phoneName?: string): Head {
  const rows = firstRows.map((row) => ({ ...row, numbersAt: new Set(indexesOf(row.cells, holdsNumber)) }));
  const names =
    phoneName === undefined
      ? (cell: string) => mentionsPhone(cell) || mayNamePhone(cell)
      : (cell: string) => looseName(cell) === looseName(phoneName);
  const header = namedHeader(rows, names) ?? unnamedHeader(rows);
  return { header, body: rows.filter(({ line }) => line > (header?.line ?? 0)) };
}

/** The row that names a column of numbers. A title may say "Phone" too, and a person's row "Mobile". */
function namedHeader(rows: HeadRow[], names: (cell: string) => boolean): HeadRow | undefined {
  const fits = (row: HeadRow, at: number): boolean => {
    const [above, below] = [rows.slice(0, at), rows.slice(at + 1)];
    const isTitle = row.cells.length === 1 && below.some(({ cells }) => cells.length > 1);
    return row.cells.some((name, column) => {
      if (!name || !names(name) || (isTitle && !namesPhone(name))) return false;
      if (!rows.some(hasNumber)) return true;
      // Under a title there may be the office's own number, but not a list of them.
      const allowedAbove = row.cells.length === 1 ? 0 : isPhone(name) ? Infinity : 1;
      return numbersIn(below, column) > 0 && numbersIn(above, column) <= allowedAbove;
    });
  };
  const candidates: HeadRow[] = [];
  for (const [at, row] of rows.entries()) {
    if (hasNumber(row) && candidates.length > 0) break;
    if (!hasNumber(row) && fits(row, at)) candidates.push(row);
  }
  const rank = ({ cells }: HeadRow): number => 2 * cells.filter(Boolean).length + Number(cells.some(isPhone));
  return candidates.toSorted((a, b) => rank(b) - rank(a))[0];
}

/** A row of words above the first number. With no header every row is counted, a title too. */
function unnamedHeader(rows: HeadRow[]): HeadRow | undefined {
  const isWords = ({ cells }: HeadRow): boolean => !cells.some((cell) => /\d{3}/.test(cell));
  const first = rows.find(hasNumber);
  if (!first) return rows.find(({ cells }) => cells.length > 1) ?? rows.slice(0, 1).find(isWords);
  const phoneAt =
    [...first.numbersAt].find((at) => isBareNumber(first.cells[at])) ?? Math.min(...first.numbersAt);
  // A word that comes again beside a number is a value, such as "Mobile", and its row is a person without a number.
  const recurs = (cell: string, column: number): boolean =>
    cell !== '' && rows.some((row) => row.cells[column] === cell && hasNumber(row));
  return rows
    .slice(0, rows.indexOf(first))
    .find(
      (row) =>
        row.cells[phoneAt] &&
        isWords(row) &&
        (row.cells.length > 1 || first.cells.length === 1) &&
        !row.cells.some(recurs),
    );
}
