import type { Command } from 'commander';
import { deleteForGood, yesOption } from '../deleting';
import { jsonOption } from '../options';

/** What is done with a campaign once it has run. */
export function addRecordCommands(program: Command): void {
  const campaign = program.commands.find((command) => command.name() === 'campaign') as Command;
  campaign
    .command('report <ids...>')
    .description(
      'write who was told what and when, with follow-ups and redials, as CSV and as a printable page',
    )
    .option('--out <name>', 'the name of the files, without .csv and .html (default: report-ID)')
    .action(async (ids: string[], options: { out?: string }) =>
      (await import('../campaign-report.js')).writeReport(ids, options),
    );

  campaign
    .command('delete <id>')
    .description('delete a campaign that is over, with its rows; what was charged stays')
    .addOption(yesOption())
    .addOption(jsonOption())
    .action((id: string, options: { yes?: boolean; json?: boolean }) =>
      deleteForGood(`campaign ${id}`, `/campaigns/${encodeURIComponent(id)}`, options, { finished: true }),
    );
}
