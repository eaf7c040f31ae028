export interface TableRow {
  /** The file's own line number. */
  line: number;
  cells: string[];
  /** How many cells it was written with, empty ones at its end too. A workbook's rows have no end. */
  width?: number;
}

/** Rows come a few milliseconds' worth at a time. */
export type RowBatches = AsyncGenerator<TableRow[], void>;

export interface ReadOptions {
  /** Of a text file; UTF-8 unless given. */
  encoding?: string | undefined;
  /** Of a workbook; its first visible one unless given. */
  sheet?: string | undefined;
  /** A workbook leaves its short dates and month names to the reader's country. */
  country?: string | undefined;
}

/** Takes items until `enough` says so, and gives them with a stream that still begins at the start. */
export async function peek<Item>(
  items: AsyncGenerator<Item, void>,
  enough: (taken: Item[]) => boolean,
): Promise<[Item[], AsyncGenerator<Item, void>]> {
  const taken: Item[] = [];
  while (!enough(taken)) {
    const next = await items.next();
    if (next.done) break;
    taken.push(next.value);
  }
  async function* all(): AsyncGenerator<Item, void> {
    try {
      yield* taken;
      yield* items;
    } finally {
      await items.return();
    }
  }
  return [taken, all()];
}
