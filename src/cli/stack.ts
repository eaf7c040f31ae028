import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../context';
import { startLocalServices, superviseServices } from '../local/services';
import { startTogether } from '../platform/cleanup';
import { createLog } from '../platform/log';
import type { Stoppable } from '../platform/loop';
import { type Environment, readSettings } from '../platform/settings';
import { drainWorker } from '../roles/drain';
import { ALL_ROLES, checkCarrierSettings, startRoles } from '../roles/roles';
import { CHAOS, NO_WEBHOOK_FAULTS } from '../simulator/faults';
import { type Simulator, startSimulator } from '../simulator/simulator';
import { WEBHOOK_PATH } from '../telnyx/client';
import { createApiKey, findApiKey } from '../tenants/api-keys';
import { announce, type Endpoint, simulatedHome } from './endpoint';
import { knowledgeFrom } from './flow-truth';
import { stopOrAbandon } from './interrupt';
import { randomSeed } from './options';
import { say } from './output';
import { readPeopleFile } from './people-file';
import { signInLink } from './sign-in';

export interface StackOptions {
  simulate?: boolean;
  chaos?: boolean;
  people?: string | undefined;
  seed?: number;
  timeScale?: number;
}

export interface Stack extends Stoppable {
  context: Context;
  endpoint: Endpoint;
  simulator: Simulator | undefined;
  links: string;
  /** Admits no more calls, and waits for those that are up unless `impatient` is aborted. */
  drain(impatient: AbortSignal): Promise<void>;
}

/** A simulation uses none of the real carrier's settings, services or data. */
function simulatedEnvironment(env: Environment, simulator: Simulator): Environment {
  const own = Object.entries(env).filter(
    ([name]) => name.startsWith('RINGTRUE_') && !/_(URL|KEY)$/.test(name),
  );
  const home = simulatedHome(readSettings({ RINGTRUE_HOME: env.RINGTRUE_HOME }).RINGTRUE_HOME);
  return {
    RINGTRUE_RELAY_PORT: '0',
    ...Object.fromEntries(own),
    ...simulator.env,
    RINGTRUE_RELAY_HOST: '127.0.0.1',
    RINGTRUE_HOME: home,
  };
}

function simulate({ chaos, people, seed = randomSeed(), timeScale }: StackOptions): Promise<Simulator> {
  const cast = people && { callee: readPeopleFile(people) };
  say(
    `Telnyx is simulated, and nobody is rung. Seed ${seed}${chaos ? ', with webhooks dropped, delayed, repeated and reordered' : ''}.`,
  );
  return startSimulator({
    seed,
    timeScale,
    behaviour: { webhookFaults: chaos ? CHAOS : NO_WEBHOOK_FAULTS, peopleReply: true, ...cast },
  });
}

/** The whole of Ringtrue in this process, with a local service for each one that has no address. */
export function startStack(given: Environment, options: StackOptions): Promise<Stack> {
  return startTogether(async (keep) => {
    const simulator = options.simulate ? keep(await simulate(options)) : undefined;
    const env = simulator ? simulatedEnvironment(given, simulator) : given;
    const early = readSettings(env);
    checkCarrierSettings(early, ALL_ROLES);

    const local = keep(await startLocalServices(early.RINGTRUE_HOME, early, say));
    const settings = readSettings({ ...env, ...local.env });
    keep(superviseServices(local, createLog(settings.RINGTRUE_LOG_LEVEL)));
    const endpoint = { url: '', key: '' };
    const running = await startRoles(settings, ALL_ROLES, async ({ context, relayUrl, apiUrl }) => {
      if (simulator)
        Object.assign(simulator.behaviour, {
          webhookUrl: relayUrl + WEBHOOK_PATH,
          knows: knowledgeFrom(context.db),
        });
      Object.assign(endpoint, { url: apiUrl, key: await adminKey(context) });
      keep(
        announce(settings.RINGTRUE_HOME, {
          ...endpoint,
          simulator: simulator && { url: simulator.url, key: settings.TELNYX_API_KEY ?? '' },
        }),
      );
    });
    keep({ stop: () => stopOrAbandon(running) });
    const { context, relayUrl, apiUrl } = running;

    // Anywhere but on a terminal, these lines may end up in a log.
    const consoleLink = process.stderr.isTTY
      ? await signInLink(endpoint)
      : `${apiUrl} ("ringtrue console" prints a link that signs you in)`;
    const links = [
      `Console      ${consoleLink}`,
      `API          ${apiUrl}/v1`,
      `Webhooks     ${settings.RINGTRUE_PUBLIC_URL ?? relayUrl}${WEBHOOK_PATH}`,
      ...(settings.RINGTRUE_TEMPORAL_UI_URL ? [`Temporal UI  ${settings.RINGTRUE_TEMPORAL_UI_URL}`] : []),
      `Temporal     ${settings.TEMPORAL_ADDRESS}`,
    ].join('\n');
    return {
      context,
      endpoint,
      simulator,
      links,
      drain: (impatient: AbortSignal) => drainWorker(context, impatient, sayWaiting),
    };
  });
}

/** The operator's key is made on the first start and kept in the home, for this user alone. */
async function adminKey({ db, settings }: Context): Promise<string> {
  const file = join(settings.RINGTRUE_HOME, 'admin.key');
  const kept = existsSync(file) && readFileSync(file, 'utf8').trim();
  if (kept && (await findApiKey(db, kept))) return kept;
  const { secret } = await createApiKey(db, 'admin', null);
  writeFileSync(file, `${secret}\n`, { mode: 0o600 });
  return secret;
}

function sayWaiting(calls: number): void {
  say(`Waiting for ${calls} live ${calls === 1 ? 'call' : 'calls'} to end. Press Ctrl-C again to stop now.`);
}
