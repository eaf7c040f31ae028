import { type Command, Option } from 'commander';
import type { DoNotCallChange, DoNotCallEntry } from '../../api/routes/do-not-call';
import { connect, type Query } from '../api-client';
import { asExport, asList } from '../list-commands';
import { jsonOption, tenantOption } from '../options';
import { report } from '../output';

const PATH = '/do-not-call';

interface Options extends Query {
  json?: boolean;
}

const everywhereOption = (): Option =>
  new Option('--everywhere', "the installation's list, which binds every tenant").conflicts('tenant');

const withFilters = (command: Command): Command =>
  command.addOption(everywhereOption()).option('--phone <number>', 'keep to one number, in E.164');

const withList = (command: Command): Command =>
  command
    .addOption(tenantOption())
    .addOption(everywhereOption())
    .option('--country <code>', "for numbers written without + (default: that of the tenant's own numbers)")
    .addOption(jsonOption());

const nameOf = (tenant: string | null): string =>
  tenant ? `the do-not-call list of tenant "${tenant}"` : "the installation's do-not-call list";

export function addDoNotCallCommands(program: Command): void {
  const dnc = program
    .command('dnc')
    .description('keep the lists of numbers that are neither called nor texted');

  withList(dnc.command('add <numbers...>').description('add numbers')).action(
    async (phones: string[], { json, ...list }: Options) => {
      const { entries } = await (await connect()).send<DoNotCallChange>('POST', PATH, { phones }, list);
      report(entries, { json }, () =>
        entries.map(({ phone, tenant }) => `${phone} is on ${nameOf(tenant)}.`).join('\n'),
      );
    },
  );

  asList<DoNotCallEntry>(withFilters(dnc.command('list').description('list entries, newest first')), PATH, {
    PHONE: ({ phone }) => phone,
    TENANT: ({ tenant }) => tenant ?? '(all)',
    SOURCE: ({ source }) => source,
    SINCE: ({ since }) => since,
  });
  asExport(withFilters(dnc.command('export').description('print entries as CSV')), `${PATH}/export`);

  withList(dnc.command('remove <number>').description('take a number off a list'))
    .option('--force', 'also lift an opt-out that the person made, if they have consented again')
    .action(async (number: string, { json, ...list }: Options) => {
      const path = `${PATH}/${encodeURIComponent(number)}`;
      const { entries } = await (await connect()).send<DoNotCallChange>('DELETE', path, undefined, list);
      report(entries, { json }, () =>
        entries
          .map(({ phone, tenant, source }) => `Took ${phone} (${source}) off ${nameOf(tenant)}.`)
          .join('\n'),
      );
    });
}
