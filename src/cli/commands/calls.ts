import { type Command, Option } from 'commander';
import type { CallReport } from '../../api/routes/calls';
import { CALL_OUTCOMES } from '../../conversation/outcomes';
import { connect } from '../api-client';
import { CALL_COLUMNS, describeCall, liveColumns } from '../describe-call';
import { limitOption, type ListOptions, printList } from '../listing';
import { jsonOption, tenantOption } from '../options';
import { report } from '../output';

interface Options extends ListOptions {
  tenant?: string;
  phone?: string;
  campaign?: string;
  reference?: string;
  outcome?: string;
  live?: boolean;
  stuck?: boolean;
}

const pathOf = (id: string): string => `/calls/${encodeURIComponent(id)}`;

export function addCallCommands(program: Command): void {
  const calls = program.command('calls').description('find, inspect and hang up calls');
  calls
    .command('list')
    .description('list calls, newest first')
    .option('--stuck', 'only live calls that are past their deadline')
    .option('--live', 'only calls that hold a channel')
    .option('--phone <number>', 'only calls with this number, in any usual spelling')
    .option('--campaign <id>', "only this campaign's calls")
    .option('--reference <text>', 'only calls that were given this reference, or whose campaign was')
    .addOption(new Option('--outcome <outcome>', 'only calls that ended so').choices(CALL_OUTCOMES))
    .addOption(tenantOption())
    .addOption(limitOption())
    .addOption(jsonOption())
    .action(({ json, limit, ...filter }: Options) =>
      printList(
        '/calls',
        filter,
        { json, limit },
        {
          columns: filter.live || filter.stuck ? liveColumns(Date.now()) : CALL_COLUMNS,
          none: filter.stuck ? 'No call is stuck.' : 'No call matches.',
        },
      ),
    );

  calls
    .command('show <id>')
    .description('show a call with its timeline')
    .addOption(tenantOption())
    .addOption(jsonOption())
    .action(async (id: string, options: Options) =>
      report(
        await (await connect()).get<CallReport>(pathOf(id), { tenant: options.tenant }),
        options,
        describeCall,
      ),
    );

  calls
    .command('hangup <id>')
    .description('hang up a call, or withdraw it if it has not been dialed')
    .addOption(tenantOption())
    .addOption(jsonOption())
    .action(async (id: string, options: Options) => {
      const call = await (
        await connect()
      ).send<CallReport>('POST', `${pathOf(id)}/hangup`, {}, { tenant: options.tenant });
      report(call, options, ({ outcome }) =>
        outcome ? `Call ${id} has ended: ${outcome}.` : `Call ${id} is being hung up.`,
      );
    });
}
