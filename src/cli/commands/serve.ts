import type { Command } from 'commander';
import { findEndpoint, simulatedHome } from '../endpoint';
import { catchInterrupts, stopOrAbandon, whenAborted } from '../interrupt';
import { chaosOption, peopleOption, seedOption, simulateOption, timeScaleOption } from '../options';
import { print, say } from '../output';
import { signInLink } from '../sign-in';
import type { Role } from '../../roles/roles';
import type { StackOptions } from '../stack';

const ROLES: Record<Role, string> = {
  relay: "receive Telnyx's webhooks",
  api: 'serve the API',
  worker: 'run calls and campaigns',
};

export function addServeCommands(program: Command): void {
  program
    .command('up')
    .description(
      'run the relay, the API and a worker, with a local service for each one that has no address set',
    )
    .addOption(simulateOption())
    .addOption(chaosOption())
    .addOption(peopleOption())
    .addOption(seedOption())
    .addOption(timeScaleOption())
    .action(up);
  program
    .command('down')
    .description('stop the Ringtrue on this machine, and any local service that was left running')
    .action(down);
  program.command('console').description('print a link that signs you in to the console').action(printLink);
  for (const [role, description] of Object.entries(ROLES)) {
    program
      .command(role)
      .description(`${description} (one role, for deployments)`)
      .action(() => serve(role as Role));
  }
  program.command('migrate').description('bring the database schema up to date').action(migrateDatabase);
}

async function up(options: StackOptions): Promise<void> {
  const interrupts = catchInterrupts();
  const stack = await (await import('../stack.js')).startStack(process.env, options);
  say(`${stack.links}\nRingtrue is ready. Press Ctrl-C to stop.`);
  await whenAborted(interrupts.first);
  await stack.drain(interrupts.second).finally(stack.stop);
}

async function down(): Promise<void> {
  const [{ bringDown }, { readSettings }] = await Promise.all([
    import('../../local/down.js'),
    import('../../platform/settings.js'),
  ]);
  const home = readSettings(process.env).RINGTRUE_HOME;
  const ran = [await bringDown(home, say), await bringDown(simulatedHome(home), say)];
  say(ran.includes(true) ? 'Stopped.' : `Nothing is running on ${home}.`);
}

async function printLink(): Promise<void> {
  const { readSettings } = await import('../../platform/settings.js');
  print(await signInLink(findEndpoint(readSettings(process.env))));
}

async function serve(role: Role): Promise<void> {
  const interrupts = catchInterrupts();
  const [{ startRoles }, { readSettings }] = await Promise.all([
    import('../../roles/roles.js'),
    import('../../platform/settings.js'),
  ]);
  const running = await startRoles(readSettings(process.env), [role]);
  running.context.log.info({ url: running.relayUrl ?? running.apiUrl }, `the ${role} is ready`);
  await whenAborted(interrupts.first);
  if (role === 'worker') {
    const { drainWorker } = await import('../../roles/drain.js');
    await drainWorker(running.context, interrupts.second, (calls) =>
      running.context.log.info({ calls }, 'waiting for live calls to end; a second signal stops now'),
    );
  }
  await stopOrAbandon(running);
}

async function migrateDatabase(): Promise<void> {
  const applied = await (await import('../../roles/database.js')).migrateDatabase(process.env);
  say(applied.length > 0 ? `Applied ${applied.join(', ')}.` : 'The schema is up to date.');
}
