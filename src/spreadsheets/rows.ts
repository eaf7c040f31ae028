export interface TableRow {
  /** The file's own line number. */
  line: number;
  cells: string[];
  /** How many cells it was written with, empty ones at its end too. A workbook's rows have no end. */
  width?: number;
  /** In a workbook, by a filter or by hand. */
  hidden?: boolean | undefined;
  /** It stands above the header, so the header's names may not fit it. */
  aboveHeader?: boolean;
}

/** Rows come a few milliseconds' worth at a time. */
export type RowBatches = AsyncGenerator<TableRow[], void>;

/** A text file, or one sheet of a workbook. */
export interface RawSheet {
  name: string | null;
  /** The names of the workbook's other sheets. */
  others: string[];
  batches: RowBatches;
}

export interface ReadOptions {
  /** Of a text file; UTF-8 unless given, or unless it has a byte order mark. */
  encoding?: string | undefined;
  /** Of a workbook; its first visible one unless given. */
  sheet?: string | undefined;
  /** A workbook leaves its short dates and month names to the reader's country. */
  country?: string | undefined;
  /** Unless `sheet` names one, all of a workbook's sheets are read, hidden ones too. */
  everySheet?: boolean;
  maxLines?: number;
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
