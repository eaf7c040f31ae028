import type { Command } from 'commander';

export function addContactsCommands(_program: Command): void {}
