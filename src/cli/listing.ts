import { type Command, Option } from 'commander';
import { connect, type Query } from './api-client';
import { jsonOption, wholeNumber } from './options';
import { type Cell, report, say, table } from './output';

export interface ListOptions {
  json?: boolean;
  limit?: number;
}

/** How a list reads as a table: a heading for each column, and how to fill it. */
export interface Layout<Item> {
  columns: Record<string, (item: Item) => Cell>;
  /** Said in place of an empty table. */
  none: string;
  /** Which ones a list that is cut short shows. */
  shows?: 'newest' | 'first';
}

const TABLE_ROWS = 50;

export const limitOption = (): Option =>
  new Option('--limit <count>', `the most to list (default: ${TABLE_ROWS}, or all with --json)`).argParser(
    wholeNumber,
  );

export function tableOf<Item>(items: Item[], columns: Layout<Item>['columns']): string {
  return table(
    Object.keys(columns),
    items.map((item) => Object.values(columns).map((cell) => cell(item))),
  );
}

/** Prints one of the API's lists, and says so if there is more of it. */
export async function printList<Item>(
  path: string,
  query: Query,
  options: ListOptions,
  layout: Layout<Item>,
): Promise<void> {
  const limit = options.limit ?? (options.json ? Infinity : TABLE_ROWS);
  const items = await (await connect()).list<Item>(path, query, limit + 1);
  if (items.length === 0 && !options.json) return say(layout.none);
  report(items.slice(0, limit), options, (shown) => tableOf(shown, layout.columns));
  if (items.length > limit)
    say(`These are the ${layout.shows ?? 'newest'} ${limit}. Use --limit to see more.`);
}

/** Makes a command print a list, with its own options as the filter. */
export function listing<Item>(command: Command, path: string, layout: Layout<Item>): void {
  command
    .addOption(limitOption())
    .addOption(jsonOption())
    .action(({ json, limit, ...filter }: ListOptions) => printList(path, filter, { json, limit }, layout));
}
