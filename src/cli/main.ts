#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { errorCode, errorMessage } from '../platform/errors';
import { readManifest } from '../platform/paths';
import { addAuditCommand } from './commands/audit';
import { addBackupCommands } from './commands/backup';
import { addCallCommands } from './commands/calls';
import { addCampaignCommands } from './commands/campaign';
import { addRecordCommands } from './commands/campaign-records';
import { addContactsCommands } from './commands/contacts';
import { addEraseCommand } from './commands/erase';
import { addKeyCommands } from './commands/keys';
import { addListCommands } from './commands/list';
import { addMessageCommands } from './commands/messages';
import { addOperationsCommands } from './commands/operations';
import { addRunCommands } from './commands/run';
import { addServeCommands } from './commands/serve';
import { addSetupCommands } from './commands/setup';
import { addSimulatorCommand } from './commands/simulator';
import { addTenantCommands } from './commands/tenant';
import { exitIfAbandoned } from './interrupt';
import { say } from './output';

// Command files import little and load the rest when they run, so that every command starts quickly.

async function main(): Promise<void> {
  if (existsSync('.env')) process.loadEnvFile();
  // A reader such as `head` may stop early.
  process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));

  const { version, description } = readManifest();
  const program = new Command('ringtrue')
    .description(description)
    .version(version)
    .showSuggestionAfterError();
  addSetupCommands(program.commandsGroup('Setting up and running:'));
  addRunCommands(program);
  addServeCommands(program);
  addCampaignCommands(program.commandsGroup('Calling and texting:'));
  addRecordCommands(program);
  addContactsCommands(program);
  addListCommands(program);
  addCallCommands(program);
  addMessageCommands(program);
  addTenantCommands(program.commandsGroup('Tenants and access:'));
  addKeyCommands(program);
  addOperationsCommands(program.commandsGroup('Watching and maintenance:'));
  addAuditCommand(program);
  addEraseCommand(program);
  addBackupCommands(program);
  addSimulatorCommand(program.commandsGroup('Testing:'));
  program.commandsGroup('Help:').helpCommand(true);
  await program.parseAsync();
}

main()
  .catch((error: unknown) => {
    say(`ringtrue: ${errorMessage(error)}`);
    process.exitCode ||= 1;
  })
  .finally(exitIfAbandoned);
