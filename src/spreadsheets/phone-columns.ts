import type { CountryCode } from 'libphonenumber-js/max';
import { Refusal } from '../platform/errors';
import { isBareNumber } from './cells';
import { looseName, mayNamePhone, mentionsPhone, namesFax, namesOtherNumber, namesPhone } from './columns';
import { type Head, indexesOf, numbersIn } from './header';
import { readPhone } from './phones';

/** A column's name, or its position counted from 1. */
export type ColumnChoice = string | number;

const SAMPLED_CELLS = 3;

const isPosition = (choice: ColumnChoice): boolean => /^[1-9]\d*$/.test(String(choice));
export const nameIn = (choice: ColumnChoice | undefined): string | undefined =>
  choice === undefined || isPosition(choice) ? undefined : String(choice);

/** The header's names, with `column1` and so on for the columns that have none. */
export function columnNames({ header, body }: Head): string[] {
  const widest = Math.max(0, ...body.map(({ cells }) => cells.length));
  const width = Math.max(header?.cells.length ?? 0, Math.min(widest, header?.width ?? Infinity));
  return Array.from({ length: width }, (_none, index) => header?.cells[index] || `column${index + 1}`);
}

/** The columns that are phone columns by their names, or with no names to go by, by their cells. */
export function phoneColumns({ header, body }: Head, columns: string[]): number[] {
  if (columns.length === 1 && body.some(({ cells }) => /\d{5}/.test(cells.join()))) return [0];
  if (!header) {
    const counts = columns.map(
      (_name, index) => body.filter(({ cells }) => isBareNumber(cells[index])).length,
    );
    const most = Math.max(...counts);
    return indexesOf(columns, (_name, index) => (counts[index] ?? 0) * 2 > most);
  }
  const isEmpty = (index: number): boolean => body.every(({ cells }) => !cells[index]);
  const likely = (name: string, index: number): boolean =>
    numbersIn(body, index) > 0 ? mentionsPhone(name) : isEmpty(index) && namesPhone(name);
  const tests = [likely, mayNamePhone, namesPhone];
  return tests.map((test) => indexesOf(header.cells, test)).find(({ length }) => length > 0) ?? [];
}

/** Those, and the columns such as `Mother` or `Home` whose cells are valid phone numbers. */
export function likelyPhoneColumns(head: Head, columns: string[], country: CountryCode = 'US'): number[] {
  const named = phoneColumns(head, columns);
  const isValid = (cell: string): boolean => 'phone' in readPhone(cell, country);
  return indexesOf(columns, (name, index) => {
    if (named.includes(index)) return true;
    if (namesFax(name) || namesOtherNumber(name)) return false;
    const filled = head.body.filter(({ numbersAt }) => numbersAt.has(index));
    const sample = filled.slice(0, SAMPLED_CELLS).map(({ cells }) => cells[index] ?? '');
    // Bare digits may be valid by chance, so of those it takes most.
    const valid = sample.filter(isValid);
    return valid.some((cell) => /\D/.test(cell)) || valid.length * 2 > sample.length;
  });
}

/** The column that the operator named. */
export function chosenColumn({ header }: Partial<Head>, columns: string[], choice: ColumnChoice): number {
  const found = isPosition(choice)
    ? indexesOf(columns, (_name, index) => index === Number(choice) - 1)
    : indexesOf(header?.cells ?? columns, (name) => looseName(name) === looseName(String(choice)));
  return theOnly(found, columns, `column "${choice}"`);
}

/** The column named `phone`, or else the only likely one. It never picks among several. */
export function foundColumn(head: Head, columns: string[], country: CountryCode | undefined): number {
  const exact = indexesOf(head.header?.cells ?? [], (name) => looseName(name) === 'phone');
  if (exact.length > 0) return theOnly(exact, columns);
  // Under a header, numbers with an unknown name may be anyone's.
  const named = phoneColumns(head, columns);
  return theOnly(named.length > 0 ? likelyPhoneColumns(head, columns, country) : [], columns);
}

function theOnly(found: number[], columns: string[], wanted = 'phone column'): number {
  const [only] = found;
  if (only !== undefined && found.length === 1) return only;
  const listed = (names: unknown[]): string => names.join(', ').slice(0, 1000);
  const fault =
    found.length > 1
      ? `The file has several phone columns: ${listed(found.map((index) => columns[index]))}.`
      : `The file has no ${wanted}. Its columns are: ${listed(columns)}.`;
  throw new Refusal(`${fault} Choose one by its name or position with \`phone_column\` (or --phone-column).`);
}
