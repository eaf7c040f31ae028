import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import type { ListReport } from '../../api/routes/lists';
import { connect, type Query } from '../api-client';
import { requireFile } from '../files';
import { listing } from '../listing';
import { jsonOption, tenantOption } from '../options';
import { plain, report } from '../output';
import { moment } from '../times';

interface Options extends Query {
  json?: boolean;
}

export const listPath = (name: string): string => `/lists/${encodeURIComponent(name)}`;

const describe = ({ name, rows, columns }: ListReport): string =>
  plain(`"${name}" has ${rows.toLocaleString('en')} rows, with the columns ${columns.join(', ')}.`);

export function addListCommands(program: Command): void {
  const list = program.command('list').description('keep contact files by name, for campaigns to use');
  const command = (usage: string, description: string): Command =>
    list.command(usage).description(description).addOption(tenantOption());

  command('save <name> <file>', 'save a contact file, in place of any list of that name')
    .option('--encoding <encoding>', 'of a text file (default: utf-8)')
    .option('--sheet <name>', 'of a workbook (default: the first)')
    .option('--country <code>', "in whose way a workbook's short dates are shown (default: US)")
    .addOption(jsonOption())
    .action(async (name: string, path: string, { json, ...query }: Options) => {
      requireFile(path);
      const [api, { resultOf }] = await Promise.all([connect(), import('../long-work.js')]);
      const job = await api.begin('PUT', listPath(name), createReadStream(path), query);
      const saved = await resultOf<ListReport>(api, 'Saving the list', job);
      report(saved, { json }, () => `Saved. ${describe(saved)}`);
    });

  listing<ListReport>(command('list', 'list the saved lists'), '/lists', {
    none: 'There are no saved lists.',
    shows: 'first',
    columns: {
      name: ({ name }) => name,
      rows: ({ rows }) => rows,
      saved: ({ saved_at }) => moment(saved_at),
    },
  });

  command('show <name>', "show a list's size and columns")
    .addOption(jsonOption())
    .action(async (name: string, { json, ...query }: Options) =>
      report(await (await connect()).get<ListReport>(listPath(name), query), { json }, describe),
    );

  command('export <name>', "print a list's rows as CSV").action(async (name: string, query: Query) =>
    pipeline(await (await connect()).download(`${listPath(name)}/export`, query), process.stdout),
  );

  command('delete <name>', 'delete a list; campaigns keep their own copies')
    .addOption(jsonOption())
    .action(async (name: string, { json, ...query }: Options) => {
      const deleted = await (await connect()).send<ListReport>('DELETE', listPath(name), undefined, query);
      report(deleted, { json }, () => plain(`Deleted the list "${deleted.name}".`));
    });
}
