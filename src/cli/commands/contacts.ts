import type { Command } from 'commander';
import type { CheckOptions } from '../check-contacts';
import { jsonOption } from '../options';

export function addContactsCommands(program: Command): void {
  program
    .command('contacts')
    .description('work with contact files')
    .command('check')
    .description(
      'print the cleaned list as CSV, and the refused rows with line and reason; needs no services',
    )
    .argument(
      '<file>',
      'a CSV, TSV or XLSX file, or a campaign file to check its contacts against its script',
    )
    .option('--country <code>', 'the country of numbers written without +, like US')
    .option('--phone-column <column>', 'its name, or its position from 1')
    .option('--encoding <name>', 'of a file that is not UTF-8, like windows-1252')
    .option('--sheet <name>', "a workbook's sheet (default: the first)")
    .option('--include-hidden-rows', "keep a workbook's hidden rows")
    .addOption(jsonOption())
    .action(async (file: string, options: CheckOptions) =>
      (await import('../check-contacts.js')).checkContacts(file, options),
    );
}
