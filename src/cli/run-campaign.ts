import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { CampaignReport } from '../api/routes/campaigns';
import type { Definition } from '../campaigns/definition';
import { pause } from '../platform/loop';
import { packagePath } from '../platform/paths';
import type { Environment } from '../platform/settings';
import { handleBatch } from '../scheduler/texts/inbox';
import { DEFAULT_TENANT } from '../tenants/tenants';
import { apiClient } from './api-client';
import { readCampaignFile } from './campaign-file';
import { compare, type Comparison, describeComparison } from './comparison';
import { describeCampaign } from './describe-campaign';
import { EXIT } from './exit-codes';
import { requireWritable } from './files';
import { follow } from './follow';
import { catchInterrupts, whenAborted } from './interrupt';
import { launch, type LaunchOptions } from './launch';
import { report, say } from './output';
import { type Stack, type StackOptions, startStack } from './stack';

export interface RunOptions extends StackOptions, LaunchOptions {
  export?: string;
  json?: boolean;
  /** Stay up after the report, until Ctrl-C. */
  stay?: boolean;
}

const SIMULATED_TIME_SCALE = 6;

/** A rehearsal should not take days. */
function withoutWaits({
  start_at: _start,
  end_at: _end,
  send_at: _at,
  send_before: _before,
  ...definition
}: Definition): Definition {
  say('This is a rehearsal: calling hours, start, end and send times, and retry waits are skipped.');
  const after = Object.fromEntries(Object.keys(definition.retry.after).map((outcome) => [outcome, '0s']));
  // Just long enough for the simulated people to reply.
  const sequence = definition.sequence?.map((move) =>
    typeof move === 'object' && 'wait' in move ? { wait: '5s' } : move,
  );
  const repeat = definition.repeat && { ...definition.repeat, every: '5s' };
  return { ...definition, calling_hours: 'any', retry: { ...definition.retry, after }, sequence, repeat };
}

/** Starts what is needed, runs one campaign, prints its report and stops. */
export async function runCampaign(
  path: string,
  options: RunOptions,
  env: Environment = process.env,
): Promise<void> {
  const file = readCampaignFile(path);
  if (options.export) requireWritable(options.export);
  const interrupts = catchInterrupts();
  const since = new Date();
  const simulated = options.simulate && {
    RINGTRUE_DAILY_CALLS_PER_NUMBER: '1000000',
    RINGTRUE_API_PORT: '0',
  };
  const stack = await startStack(
    { RINGTRUE_LOG_LEVEL: options.chaos ? 'error' : 'warn', ...simulated, ...env },
    { timeScale: SIMULATED_TIME_SCALE, ...options },
  );
  try {
    say(stack.links);
    const api = apiClient(stack.endpoint);
    const definition = options.simulate ? withoutWaits(file.definition) : file.definition;
    let campaign = interrupts.first.aborted
      ? undefined
      : await follow(api, await launch(api, { ...file, definition }, options), interrupts.first, isHeld);
    if (campaign && isHeld(campaign)) {
      process.exitCode = EXIT.failed;
      return say(`${campaign.waiting?.why} Then run the same command again to go on.`);
    }
    if (!campaign?.finished_at) {
      process.exitCode = EXIT.interrupted;
      return say('Interrupted. Run the same command again to go on.');
    }

    await untilSimulatedReplies(stack);
    const comparison = await comparisonOf(stack, since);
    campaign = await api.get<typeof campaign>(`/campaigns/${campaign.id}`);
    if (options.export)
      await pipeline(
        await api.download(`/campaigns/${campaign.id}/export`),
        createWriteStream(options.export),
      );
    report({ ...campaign, comparison }, options, (data) =>
      [describeCampaign(data), comparison ? describeComparison(comparison) : []].flat().join('\n\n'),
    );
    if (comparison?.differences.length) process.exitCode = EXIT.failed;
    if (options.stay) {
      say(`\n${stack.links}\nPress Ctrl-C to stop.`);
      await whenAborted(interrupts.first);
    }
  } finally {
    await stack.drain(interrupts.second).finally(stack.stop);
  }
}

/** Mending the account may take days, and nobody should wait at a terminal for that. */
const isHeld = ({ waiting }: CampaignReport): boolean => waiting?.for === 'texts_held';

/** A reply can come after a campaign's end, and a rehearsal should show it. */
async function untilSimulatedReplies({ simulator, context }: Stack): Promise<void> {
  if (!simulator || simulator.messaging.record.sent.length === 0) return;
  while (simulator.messaging.underWay > 0 || simulator.webhooks.pending > 0) await pause(50);
  while ((await handleBatch(context, DEFAULT_TENANT)) === 'more');
}

async function comparisonOf({ simulator, context }: Stack, since: Date): Promise<Comparison | undefined> {
  if (!simulator || simulator.record.legs.length === 0) return undefined;
  while (simulator.webhooks.pending > 0) await pause(50);
  return compare(context, simulator.record, since);
}

/** A simulated run with webhook faults on, in a home that is thrown away. */
export async function rehearse(path: string | undefined, options: RunOptions): Promise<void> {
  // npm runs scripts from the package's folder, and says where it was called from.
  const file = path
    ? resolve(process.env.INIT_CWD ?? '.', path)
    : packagePath('examples', 'outage-notice', 'campaign.yaml');
  const home = await mkdtemp(join(tmpdir(), 'ringtrue-rehearsal-'));
  const stay = process.stdin.isTTY && process.stdout.isTTY;
  await runCampaign(
    file,
    {
      ...options,
      people: options.people && resolve(process.env.INIT_CWD ?? '.', options.people),
      simulate: true,
      chaos: true,
      stay,
    },
    { ...process.env, RINGTRUE_HOME: home },
  ).finally(() => rm(home, { recursive: true, force: true }));
}
