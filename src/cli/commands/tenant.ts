import type { Command } from 'commander';
import type { TenantReport } from '../../api/routes/tenant-accounts';
import { connect } from '../api-client';
import { deleteForGood, yesOption } from '../deleting';
import { describeTenant, describeTenants, tenantPath } from '../describe-tenant';
import { jsonOption, wholeNumber } from '../options';
import { report } from '../output';
import { addRatesCommands } from './rates';
import { addMoneyCommands } from './tenant-money';
import { addWebhookCommands } from './webhook';

const NONE = 'none';

interface Options {
  json?: boolean;
  number?: string[];
  maxChannels?: number | typeof NONE;
  callbackNumber?: string;
  lowBalance?: string;
  monthlyAlert?: string;
  retentionDays?: number | typeof NONE;
}

const CHANGES = {
  suspend: 'stop its calls and texts; calls that are up go on',
  resume: 'end a suspension',
};

export function addTenantCommands(program: Command): void {
  const tenant = program.command('tenant').description('create, fund and inspect tenants');
  const reporting = (usage: string, description: string): Command =>
    tenant.command(usage).description(description).addOption(jsonOption());

  withSettings(reporting('create <tenant>', 'create a prepaid tenant'))
    .option('--number <e164>', 'a number of its own; may be repeated', (phone, earlier: string[] = []) => [
      ...earlier,
      phone,
    ])
    .action((id: string, options: Options) =>
      change(options, 'POST', '/tenants', { id, numbers: options.number, ...settingsOf(options) }),
    );
  reporting('list', 'list tenants with their balances').action(async (options: Options) =>
    report(await (await connect()).list<TenantReport>('/tenants'), options, describeTenants),
  );
  reporting('show <tenant>', "show a tenant's state, balance and numbers").action(
    async (id: string, options: Options) =>
      report(await (await connect()).get<TenantReport>(tenantPath(id)), options, describeTenant),
  );
  withSettings(reporting('update <tenant>', `change a tenant's settings; "${NONE}" takes one away`)).action(
    (id: string, options: Options) => change(options, 'PATCH', tenantPath(id), settingsOf(options)),
  );
  for (const [name, description] of Object.entries(CHANGES)) {
    reporting(`${name} <tenant>`, description).action((id: string, options: Options) =>
      change(options, 'POST', `${tenantPath(id)}/${name}`),
    );
  }
  reporting('delete <tenant>', 'delete a tenant that has no campaigns, no saved lists and a balance of 0')
    .addOption(yesOption())
    .action((id: string, options: Options) => deleteForGood(`tenant ${id}`, tenantPath(id), options));
  addNumberCommands(tenant);
  addMoneyCommands(tenant);
  addRatesCommands(program);
  addWebhookCommands(program);
}

function addNumberCommands(tenant: Command): void {
  const numbers = tenant.command('numbers').description("add to or take from a tenant's numbers");
  numbers
    .command('add <tenant> <e164...>')
    .description('give numbers to a tenant')
    .addOption(jsonOption())
    .action((id: string, phones: string[], options: Options) =>
      change(options, 'POST', `${tenantPath(id)}/numbers`, { numbers: phones }),
    );
  numbers
    .command('remove <tenant> <e164>')
    .description('take a number from a tenant')
    .addOption(jsonOption())
    .action((id: string, phone: string, options: Options) =>
      change(options, 'DELETE', `${tenantPath(id)}/numbers/${encodeURIComponent(phone)}`),
    );
}

const countOrNone = (text: string): number | typeof NONE => (text === NONE ? NONE : wholeNumber(text));

function withSettings(command: Command): Command {
  return command
    .option('--max-channels <count>', 'the most calls that it may have up', countOrNone)
    .option('--retention-days <days>', 'erase personal data that is older than this, for good', countOrNone)
    .option('--callback-number <e164>', 'where someone who calls back is put through to')
    .option('--low-balance <usd>', 'alert when its balance falls below this')
    .option('--monthly-alert <usd>', "alert when its month's spend nears this");
}

function settingsOf({
  maxChannels,
  callbackNumber,
  lowBalance,
  monthlyAlert,
  retentionDays,
}: Options): object {
  const given = (value: unknown): unknown => (value === NONE ? null : value);
  return {
    max_channels: given(maxChannels),
    callback_number: given(callbackNumber),
    low_balance: given(lowBalance),
    monthly_alert: given(monthlyAlert),
    retention_days: given(retentionDays),
  };
}

async function change(
  options: Options,
  method: 'POST' | 'PATCH' | 'DELETE',
  path: string,
  body?: object,
): Promise<void> {
  report(await (await connect()).send<TenantReport>(method, path, body), options, describeTenant);
}
