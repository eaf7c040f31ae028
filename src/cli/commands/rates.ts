import { createReadStream } from 'node:fs';
import type { Command } from 'commander';
import type { RateImport, RateReport } from '../../api/routes/rates';
import { connect } from '../api-client';
import { tenantPath } from '../describe-tenant';
import { requireFile } from '../files';
import { resultOf } from '../long-work';
import { jsonOption, tenantOption } from '../options';
import { plain, report, say, table } from '../output';

interface Options {
  tenant: string;
  merge?: boolean;
  markup?: string;
  perSms?: string;
  encoding?: string;
  sheet?: string;
  json?: boolean;
}

const COLUMNS = [
  'prefix',
  'per_minute',
  'first_secs',
  'next_secs',
  'per_sms',
  'per_call',
  'per_transfer',
  'per_recorded_minute',
] as const;

export function addRatesCommands(program: Command): void {
  const rates = program.command('rates').description('import and list what tenants are charged');
  rates
    .command('import')
    .description("replace a tenant's rates with those of a file")
    .argument(
      '<file>',
      `CSV or XLSX with the columns ${COLUMNS.join(', ')}; the last two are optional. Or Telnyx's rate deck`,
    )
    .addOption(tenantOption().makeOptionMandatory())
    .option('--merge', 'keep the prefixes that the file does not have')
    .option('--markup <percent>', 'add this to every price in the file')
    .option('--per-sms <usd>', 'the price of each part of a text, for a file that has none')
    .option('--encoding <name>', 'of a text file that is not UTF-8, such as windows-1252')
    .option('--sheet <name>', 'of a workbook; its first unless given')
    .addOption(jsonOption())
    .action(importRates);

  rates
    .command('list')
    .description("list a tenant's rates")
    .addOption(tenantOption().default('default'))
    .addOption(jsonOption())
    .action(async (options: Options) =>
      report(
        await (await connect()).list<RateReport>(`${tenantPath(options.tenant)}/rates`),
        options,
        (found) =>
          table(
            [...COLUMNS],
            found.map((rate) => COLUMNS.map((column) => rate[column])),
          ),
      ),
    );
}

async function importRates(path: string, { tenant, json, perSms, ...reading }: Options): Promise<void> {
  requireFile(path);
  const api = await connect();
  const job = await api.begin('PUT', `${tenantPath(tenant)}/rates`, createReadStream(path), {
    ...reading,
    per_sms: perSms,
  });
  const imported = await resultOf<RateImport>(api, 'Reading the rates', job);
  if (imported.ignored_columns.length > 0)
    say(`Columns not used: ${plain(imported.ignored_columns.join(', '))}.`);
  if (imported.ignored_sheets.length > 0)
    say(`Sheets not read: ${plain(imported.ignored_sheets.join(', '))}.`);
  for (const { line, prefix, reason } of imported.left_out_rows)
    say(plain(`line ${line}: ${prefix} is left out: ${reason}`));
  if (imported.left_out > 0) say(`Rows left out: ${imported.left_out}.`);
  for (const warning of imported.warnings) say(`Warning: ${warning}`);
  report(
    imported,
    { json },
    ({ rates, added, changed, removed }) =>
      `Rates of ${tenant}: ${rates} (${added} added, ${changed} changed, ${removed} removed).`,
  );
}
