import type { Command } from 'commander';
import { errorMessage, Refusal } from '../../platform/errors';
import { isRealTelnyx, readSettings } from '../../platform/settings';
import { announced, type Endpoint, simulatedHome } from '../endpoint';
import { say } from '../output';

/** That of `up --simulate`, or else one that runs by itself and that the settings point at. */
function findSimulator(): Endpoint {
  const settings = readSettings(process.env);
  const { simulator } = announced(simulatedHome(settings.RINGTRUE_HOME)) ?? {};
  if (simulator) return simulator;
  if (isRealTelnyx(settings))
    throw new Refusal('No simulator is running. Start one with "ringtrue up --simulate".', 'unavailable');
  return { url: new URL(settings.TELNYX_BASE_URL).origin, key: settings.TELNYX_API_KEY ?? '' };
}

async function makeArrive(text: string, { from, to }: { from: string; to: string }): Promise<void> {
  const { url, key } = findSimulator();
  const response = await fetch(`${url}/texts`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ from, to, text }),
  }).catch((error: unknown) => {
    throw new Refusal(`Cannot reach the simulator at ${url}: ${errorMessage(error)}.`, 'unavailable');
  });
  if (!response.ok)
    throw new Refusal(`The simulator at ${url} refused the text with status ${response.status}.`);
  say('The text is on its way. See it with "ringtrue messages list".');
}

export function addSimulatedTextCommand(simulator: Command): void {
  simulator
    .command('text <words>')
    .description('make a text arrive at a simulated Ringtrue')
    .requiredOption('--from <number>', 'who sends it, like +12025550143')
    .requiredOption('--to <number>', 'which of your numbers gets it')
    .action(makeArrive);
}
