import type { Command } from 'commander';
import { catchInterrupts, whenAborted } from '../interrupt';
import { chaosOption, randomSeed, peopleOption, seedOption, timeScaleOption, wholeNumber } from '../options';
import { print, say } from '../output';
import { addChaosProxyCommand } from './chaos-proxy';
import { addSimulatedTextCommand } from './simulated-text';

interface Options {
  host: string;
  port: number;
  webhookUrl: string;
  apiKey?: string;
  asDocumented?: boolean;
  chaos?: boolean;
  people?: string;
  seed?: number;
  timeScale?: number;
}

export function addSimulatorCommand(program: Command): void {
  const simulator = program
    .command('simulator')
    .description('run a stand-in for Telnyx, and print the settings that point Ringtrue at it')
    .option('--host <host>', 'the address to listen on', '127.0.0.1')
    .option('--port <port>', 'the port to listen on', wholeNumber, 4102)
    .option(
      '--webhook-url <url>',
      'where webhooks go unless a dial says otherwise',
      'http://127.0.0.1:4100/webhook/telnyx',
    )
    .option(
      '--api-key <key>',
      'the Telnyx API key to accept, which also decides the public key (default: random)',
    )
    .option(
      '--as-documented',
      "make calls behave as Telnyx's documents say, rather than as its customers report",
    )
    .addOption(chaosOption())
    .addOption(peopleOption())
    .addOption(seedOption())
    .addOption(timeScaleOption())
    .action(simulate);
  addSimulatedTextCommand(simulator);
  addChaosProxyCommand(program);
}

async function simulate({
  webhookUrl,
  asDocumented,
  chaos,
  people,
  seed = randomSeed(),
  ...options
}: Options): Promise<void> {
  const interrupts = catchInterrupts();
  const [{ startSimulator }, { CHAOS, NO_WEBHOOK_FAULTS }, { defaultQuirks, documentedQuirks }] =
    await Promise.all([
      import('../../simulator/simulator.js'),
      import('../../simulator/faults.js'),
      import('../../simulator/quirks.js'),
    ]);
  const simulator = await startSimulator({
    ...options,
    seed,
    behaviour: {
      webhookUrl,
      ...(people && { callee: (await import('../people-file.js')).readPeopleFile(people) }),
      peopleReply: true,
      quirks: asDocumented ? documentedQuirks() : defaultQuirks(),
      webhookFaults: chaos ? CHAOS : NO_WEBHOOK_FAULTS,
    },
  });
  print(
    Object.entries(simulator.env)
      .map(([name, value]) => `${name}=${value}`)
      .join('\n'),
  );
  say(
    `The simulator is ready, with seed ${seed}. Its record is at ${simulator.url}/record. Press Ctrl-C to stop.`,
  );
  await whenAborted(interrupts.first);
  await simulator.stop();
}
