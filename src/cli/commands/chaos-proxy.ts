import { type Command, InvalidArgumentError } from 'commander';
import { CHAOS } from '../../simulator/faults';
import { catchInterrupts, whenAborted } from '../interrupt';
import { randomSeed, seedOption, wholeNumber } from '../options';
import { say } from '../output';

interface Options extends Pick<typeof CHAOS, 'drop' | 'delay' | 'delaySecs' | 'repeat' | 'reorder'> {
  to: string;
  host: string;
  port: number;
  seed?: number;
}

function share(text: string): number {
  if (!/^(0?\.\d+|[01](\.0*)?)$/.test(text))
    throw new InvalidArgumentError('It must be a share from 0 to 1, like 0.1.');
  return Number(text);
}

function address(text: string): string {
  if (!/^https?:/.test(text) || !URL.canParse(text))
    throw new InvalidArgumentError('It must be a URL, like http://127.0.0.1:4100.');
  return text;
}

export function addChaosProxyCommand(program: Command): void {
  program
    .command('chaos-proxy')
    .description('stand in front of a relay and drop, delay, repeat and reorder its webhooks, for staging')
    .requiredOption('--to <url>', "the relay's address", address)
    .option('--host <host>', 'the address to listen on', '127.0.0.1')
    .option('--port <port>', 'the port to listen on', wholeNumber, 4104)
    .option('--drop <share>', 'the share of webhooks that never arrive', share, CHAOS.drop)
    .option('--delay <share>', 'the share that arrive late', share, CHAOS.delay)
    .option('--delay-secs <secs>', 'how late', wholeNumber, CHAOS.delaySecs)
    .option('--repeat <share>', 'the share that arrive twice', share, CHAOS.repeat)
    .option('--reorder <share>', 'the share held back for up to 3 s', share, CHAOS.reorder)
    .addOption(seedOption())
    .action(async ({ to, host, port, seed = randomSeed(), ...faults }: Options) => {
      const interrupts = catchInterrupts();
      const { startChaosProxy } = await import('../../simulator/chaos-proxy.js');
      const proxy = await startChaosProxy({ to, host, port, seed, faults: { ...CHAOS, ...faults } });
      say(
        `The chaos proxy is ready at ${proxy.url}, in front of ${to}, with seed ${seed}. Press Ctrl-C to stop.`,
      );
      await whenAborted(interrupts.first);
      await proxy.stop();
    });
}
