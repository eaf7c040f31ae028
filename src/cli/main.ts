#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';
import { Command } from 'commander';
import { errorCode, errorMessage } from '../platform/errors';
import { packagePath } from '../platform/paths';
import { addCampaignCommands } from './commands/campaign';
import { addContactsCommands } from './commands/contacts';
import { addTenantCommands } from './commands/tenant';
import { addMessageCommands } from './commands/messages';
import { addAuditCommand } from './commands/audit';
import { addBackupCommands } from './commands/backup';
import { addRunCommands } from './commands/run';
import { addServeCommands } from './commands/serve';
import { addSimulatorCommand } from './commands/simulator';
import { say } from './output';

// Command files import little and load the rest when they run, so that every command starts quickly.

async function main(): Promise<void> {
  if (existsSync('.env')) process.loadEnvFile();
  // A reader such as `head` may stop early.
  process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));

  const { version, description } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as Record<
    string,
    string
  >;
  const program = new Command('ringtrue')
    .description(String(description))
    .version(String(version))
    .showSuggestionAfterError();
  addRunCommands(program);
  addServeCommands(program);
  addCampaignCommands(program);
  addContactsCommands(program);
  addTenantCommands(program);
  addMessageCommands(program);
  addAuditCommand(program);
  addBackupCommands(program);
  addSimulatorCommand(program);
  await program.parseAsync();
}

main().catch((error: unknown) => {
  say(`ringtrue: ${errorMessage(error)}`);
  process.exitCode ||= 1;
});
