import type { Command } from 'commander';
import { catchInterrupts, whenAborted } from '../interrupt';
import { chaosOption, seedOption, simulateOption, timeScaleOption } from '../options';
import { say } from '../output';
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
    .addOption(seedOption())
    .addOption(timeScaleOption())
    .action(up);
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
  await running.stop();
}

async function migrateDatabase(): Promise<void> {
  const applied = await (await import('../../roles/database.js')).migrateDatabase(process.env);
  say(applied.length > 0 ? `Applied ${applied.join(', ')}.` : 'The schema is up to date.');
}
