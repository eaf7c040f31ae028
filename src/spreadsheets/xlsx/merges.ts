import { giveWay } from '../../platform/give-way';
import { holdsNumber } from '../cells';
import { MAX_COLUMNS, MAX_MERGED_RANGES, tooLarge } from '../limits';
import type { TableRow } from '../rows';
import { type Archive, damaged } from './archive';

interface Range {
  left: number;
  right: number;
  bottom: number;
}

const MERGE = /<(?:\w{1,20}:)?mergeCell\s{1,40}ref=["']([A-Z]{1,3})(\d{1,8}):([A-Z]{1,3})(\d{1,8})["']/g;
const LONGEST_MERGE_CHARS = 110;

/** From a reference such as `AB12`, counting from 0. */
export function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) > 64; at++)
    column = column * 26 + (reference.charCodeAt(at) & 31);
  return Math.max(0, column - 1);
}

/** By their first line. They are listed after the rows, so the sheet is searched first, which is far quicker than parsing it. */
async function mergedRanges(archive: Archive, path: string): Promise<Map<number, Range[]>> {
  const ranges = new Map<number, Range[]>();
  let [rest, count] = ['', 0];
  for await (const piece of archive.textOf(path)) {
    const text = rest + piece;
    let searched = text.length - LONGEST_MERGE_CHARS;
    for (const match of text.includes('mergeCell') ? text.matchAll(MERGE) : []) {
      const [whole, left = '', top, right = '', bottom] = match;
      if (++count > MAX_MERGED_RANGES)
        throw tooLarge(`The sheet has more than ${MAX_MERGED_RANGES.toLocaleString('en')} merged cells`);
      const range = { left: columnOf(left), right: columnOf(right), bottom: Number(bottom) };
      if (!ranges.get(Number(top))?.push(range)) ranges.set(Number(top), [range]);
      searched = Math.max(searched, match.index + whole.length);
    }
    rest = text.slice(Math.max(0, searched));
    await giveWay();
  }
  return ranges;
}

/** Gives a function that writes a merged cell's value into each cell that it covers. It takes the rows in order. */
export async function mergeFiller(archive: Archive, path: string): Promise<(row: TableRow) => void> {
  const ranges = await mergedRanges(archive, path);
  const covering = new Map<number, Range & { value: string }>();
  return ({ line, cells }) => {
    if (ranges.size === 0) return;
    for (const range of ranges.get(line) ?? []) {
      const merged = { ...range, value: cells[range.left] ?? '' };
      for (let column = range.left; column <= Math.min(range.right, MAX_COLUMNS - 1); column++) {
        if ((covering.get(column)?.bottom ?? 0) >= line)
          throw damaged(`merged cells overlap on line ${line}`);
        covering.set(column, merged);
      }
    }
    if (covering.size === 0) return;
    // A title or heading that spans several columns must not become the name of each.
    const sideways = cells.some(holdsNumber);
    for (const [column, { left, bottom, value }] of covering) {
      if (bottom < line) covering.delete(column);
      else if (sideways || column === left) {
        while (cells.length < column) cells.push('');
        cells[column] = value;
      }
    }
  };
}
