import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { connect, type Query } from './api-client';

/** Makes a command print the CSV at `path`, with its own options as the filter. */
export function exporting(command: Command, path: string): void {
  command.action(async (filter: Query) =>
    pipeline(await (await connect()).download(path, filter), process.stdout),
  );
}
