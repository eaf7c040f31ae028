import { Refusal } from '../platform/errors';
import { type Micros, parseUsd } from '../platform/money';

// One cell of a rates file, as people and spreadsheets write it. Whatever could be read in two ways is refused.

/** How the prefix that matches every number is written. It is stored as the empty prefix. */
export const ANY_PREFIX = '*';

const MAX_PRICE = 1_000_000_000;
const MAX_INCREMENT_SECS = 3600;

/** Less the apostrophe that keeps a cell as text in a spreadsheet. */
const bare = (cell: string): string => cell.normalize('NFKC').replace(/^'/, '');

export function readPrefix(cell: string): string {
  const text = bare(cell);
  if (text === ANY_PREFIX) return '';
  if (text === '') throw new Refusal(`is empty; write ${ANY_PREFIX} for a rate that applies to every number`);
  const digits = text.replace(/\.0$|[\s()-]/g, '').replace(/^(\+|00)/, '');
  // 1-202 is a prefix, but 1202-1205 is a range.
  const [start = '', end = ''] = text.replace(/[^\d-]/g, '').split('-');
  if (!/^[1-9]\d{0,14}$/.test(digits) || !start || (start.length === end.length && start < end))
    throw new Refusal('must be the first digits of numbers, from the country code on, like 1 or 4420');
  return digits;
}

export function readPrice(cell: string): Micros {
  const text = bare(cell).replace(/^(US\$|\$|USD)\s*|\s*(\$|USD)$/i, '');
  if (text === '') throw new Refusal('is empty; write 0 if it is free');
  // No price is in the thousands, so a comma marks decimals.
  const decimal = text.replace(',', '.');
  if (!/^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(decimal)) throw new Refusal('must be US dollars, like 0.007');
  // Twelve places are past the noise of a spreadsheet's arithmetic, and expand its exponents.
  const micros = Number(decimal) * 1e6 > MAX_PRICE ? Infinity : parseUsd(Number(decimal).toFixed(12));
  if (micros === undefined) throw new Refusal('has more than six decimals; round it');
  if (micros > MAX_PRICE) throw new Refusal(`must be at most ${MAX_PRICE / 1e6} dollars`);
  return micros;
}

export function readSecs(cell: string): number {
  const secs = Number(/^(\d+)([.,]0{1,2})?$/.exec(bare(cell))?.[1]);
  if (!(secs >= 1 && secs <= MAX_INCREMENT_SECS))
    throw new Refusal(`must be whole seconds from 1 to ${MAX_INCREMENT_SECS}`);
  return secs;
}

/** Rounded up, so that a small price gets its markup too. The percentage counts to two decimals. */
export const markedUp = (price: Micros, percent: number): Micros =>
  Math.ceil((price * (10_000 + Math.round(percent * 100))) / 10_000);
