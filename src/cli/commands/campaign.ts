import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import type { CampaignReport, CampaignSummary } from '../../api/routes/campaigns';
import { connect } from '../api-client';
import { describeCampaign, describeCampaigns } from '../describe-campaign';
import { launch, type LaunchOptions } from '../launch';
import { againOption, jsonOption, tenantOption } from '../options';
import { report } from '../output';

interface Options extends LaunchOptions {
  json?: boolean;
  wait?: boolean;
}

const CHANGES = {
  pause: 'stop dialing; calls that are up go on',
  resume: 'go on dialing',
  cancel: 'stop for good; calls that are up go on',
};

const pathOf = (id: string): string => `/campaigns/${encodeURIComponent(id)}`;

export function addCampaignCommands(program: Command): void {
  const campaign = program.command('campaign').description('start, watch, steer and export campaigns');
  campaign
    .command('start')
    .description('start a campaign, or resume it if it was started before')
    .argument('<file>', 'the campaign file')
    .addOption(tenantOption())
    .option('--wait', 'show progress until it is over')
    .addOption(againOption())
    .addOption(jsonOption())
    .action(start);

  campaign
    .command('list')
    .description('list campaigns, newest first')
    .addOption(tenantOption())
    .addOption(jsonOption())
    .action(async (options: Options) => {
      report(
        await (await connect()).list<CampaignSummary>('/campaigns', { tenant: options.tenant }),
        options,
        describeCampaigns,
      );
    });

  campaign
    .command('show <id>')
    .description("show a campaign's state and totals")
    .addOption(jsonOption())
    .action(async (id: string, options: Options) =>
      report(await (await connect()).get<CampaignReport>(pathOf(id)), options, describeCampaign),
    );

  for (const [change, description] of Object.entries(CHANGES)) {
    campaign
      .command(`${change} <id>`)
      .description(description)
      .addOption(jsonOption())
      .action(async (id: string, options: Options) => {
        report(
          await (await connect()).send<CampaignReport>('POST', `${pathOf(id)}/${change}`),
          options,
          describeCampaign,
        );
      });
  }

  campaign
    .command('export <id>')
    .description('print the result of every row of the contact file, as CSV')
    .action(async (id: string) =>
      pipeline(await (await connect()).download(`${pathOf(id)}/export`), process.stdout),
    );
}

async function start(path: string, options: Options): Promise<void> {
  const file = (await import('../campaign-file.js')).readCampaignFile(path);
  const api = await connect();
  const started = await launch(api, file, options);
  const campaign = options.wait ? await (await import('../follow.js')).follow(api, started) : started;
  report({ ...campaign, result: started.result }, options, describeCampaign);
}
