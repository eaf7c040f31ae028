import { pipeline } from 'node:stream/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { FundingReport, UsageReport } from '../../api/routes/tenant-ledger';
import { connect, type Query } from '../api-client';
import { describeTenant, describeUsage, tenantPath } from '../describe-tenant';
import { jsonOption } from '../options';
import { report, say } from '../output';

interface FundingOptions {
  json?: boolean;
  reference: string;
  reason?: string;
}

interface PeriodOptions {
  json?: boolean;
  from?: string;
  to?: string;
  month?: Query;
}

export function addMoneyCommands(tenant: Command): void {
  const funding = (name: string, route: string, description: string): Command =>
    tenant
      .command(`${name} <tenant> <usd>`)
      .description(description)
      .requiredOption('--reference <reference>', 'your own id for it; given again, it changes nothing')
      .addOption(jsonOption())
      .action((id: string, amount: string, options: FundingOptions) =>
        fund(`${tenantPath(id)}/${route}`, amount, options),
      );
  funding('topup', 'topups', "add to a tenant's balance");
  funding('adjust', 'adjustments', 'correct a balance; a negative amount takes from it').requiredOption(
    '--reason <reason>',
    'shown on the statement',
  );

  withPeriod(tenant.command('statement <tenant>'))
    .description('print every movement of a balance, as CSV')
    .action(async (id: string, options: PeriodOptions) =>
      pipeline(
        await (await connect()).download(`${tenantPath(id)}/statement`, periodOf(options)),
        process.stdout,
      ),
    );
  withPeriod(tenant.command('usage <tenant>'))
    .description('sum what a tenant was charged, beside what Telnyx charged')
    .addOption(jsonOption())
    .action(async (id: string, options: PeriodOptions) =>
      report(
        await (await connect()).get<UsageReport>(`${tenantPath(id)}/usage`, periodOf(options)),
        options,
        describeUsage,
      ),
    );
}

async function fund(
  path: string,
  amount: string,
  { reference, reason, json }: FundingOptions,
): Promise<void> {
  const funded = await (await connect()).send<FundingReport>('POST', path, { amount, reference, reason });
  if (funded.result === 'already_applied')
    say('This reference had been applied before. Nothing has changed.');
  report(funded, { json }, describeTenant);
}

function withPeriod(command: Command): Command {
  return command
    .addOption(
      new Option('--month <yyyy-mm>', 'one month, in UTC').argParser(monthOf).conflicts(['from', 'to']),
    )
    .option('--from <time>', 'the first day (in UTC) or moment')
    .option('--to <time>', 'the first day or moment to leave out');
}

function monthOf(text: string): Query {
  if (!/^\d{4}-(0[1-9]|1[0-2])$/.test(text))
    throw new InvalidArgumentError('It must be a month like 2027-01.');
  const next = new Date(`${text}-01`);
  next.setUTCMonth(next.getUTCMonth() + 1);
  return { from: `${text}-01`, to: next.toISOString() };
}

const periodOf = ({ month, from, to }: PeriodOptions): Query => month ?? { from, to };
