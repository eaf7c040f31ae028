import { InvalidArgumentError, Option } from 'commander';

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export const jsonOption = (): Option => new Option('--json', 'print JSON');
export const tenantOption = (): Option => new Option('--tenant <tenant>', 'the tenant to act for');
export const againOption = (): Option =>
  new Option(
    '--again',
    'call everyone, even if the same campaign has finished or they lately got the same words',
  );
export const simulateOption = (): Option =>
  new Option('--simulate', 'use a simulated Telnyx and separate data; nobody is rung');
export const chaosOption = (): Option =>
  new Option('--chaos', 'simulate, with webhooks dropped, delayed, repeated and reordered').implies({
    simulate: true,
  });
export const peopleOption = (): Option =>
  new Option('--people <file>', 'simulate, with a YAML file that says what each number does').implies({
    simulate: true,
  });
export const seedOption = (): Option =>
  new Option('--seed <number>', "the seed of the simulator's outcomes and faults").argParser(wholeNumber);
export const timeScaleOption = (): Option =>
  new Option('--time-scale <times>', 'how many times faster than life simulated calls go').argParser((text) =>
    Math.max(1, wholeNumber(text)),
  );

export const randomSeed = (): number => Math.floor(Math.random() * 1e6);
