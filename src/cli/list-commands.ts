import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { connect, type Query } from './api-client';
import { jsonOption, tenantOption, wholeNumber } from './options';
import { type Cell, report, say, table } from './output';

const SCREENFUL = 100;

interface Options extends Query {
  json?: boolean;
  limit?: number;
}

/** Makes a command list `path`. Its other options are the list's filters, under the same names. */
export function asList<Item>(
  command: Command,
  path: string,
  columns: Record<string, (item: Item) => Cell>,
): void {
  command
    .addOption(tenantOption())
    .option('--limit <count>', `the most to list (default: ${SCREENFUL}, or all with --json)`, wholeNumber)
    .addOption(jsonOption())
    .action(async ({ json, limit = json ? Infinity : SCREENFUL, ...filters }: Options) => {
      const found = await (await connect()).list<Item>(path, filters, limit + 1);
      report(found.slice(0, limit), { json }, (items) =>
        table(
          Object.keys(columns),
          items.map((item) => Object.values(columns).map((cell) => cell(item))),
        ),
      );
      if (found.length > limit) say(`These are the first ${limit}. Raise --limit for more.`);
    });
}

/** Makes a command print the CSV at `path`, with its options as the filters. */
export function asExport(command: Command, path: string): void {
  command
    .addOption(tenantOption())
    .action(async (filters: Query) =>
      pipeline(await (await connect()).download(path, filters), process.stdout),
    );
}
