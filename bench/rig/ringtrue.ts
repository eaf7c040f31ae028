import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { type ApiClient, apiClient } from '../../src/cli/api-client';
import type { Endpoint } from '../../src/cli/endpoint';
import { freePorts } from '../../src/local/processes';
import type { Environment } from '../../src/platform/settings';
import { migrateDatabase } from '../../src/roles/database';
import type { Role } from '../../src/roles/roles';
import { WEBHOOK_PATH } from '../../src/telnyx/client';
import { createApiKey } from '../../src/tenants/api-keys';
import { CALLER_ID, phone } from '../../test/support/phones';
import { startCarrier } from './carrier';
import type { CarrierPlan } from './carrier-process';
import { type Dialer, type Lab, readingsOf } from './lab';
import { type Child, CLI, startNode, untilReady } from './processes';

export interface RoleProcess extends Child {
  role: Role;
  url: string;
  healthUrl: string;
}

export interface Ringtrue extends Dialer {
  env: Environment;
  endpoint: Endpoint;
  api: ApiClient;
  processes: RoleProcess[];
  /** Of every process, or of those in one role. */
  pids(role?: Role): number[];
  /** Gives the campaign's id. */
  call(count: number, message: string, definition?: object, firstPhone?: number): Promise<string>;
}

export interface Setup extends CarrierPlan {
  roles?: Role[];
  channels?: number;
  dialsPerSecond?: number;
}

export const FICTIONAL_NUMBERS = 1960;
export const nthPhone = (n: number): string => phone(n % FICTIONAL_NUMBERS);

export const CAMPAIGN = {
  name: 'Benchmark',
  from: [CALLER_ID],
  country: 'US',
  calling_hours: 'any',
  retry: { max_attempts: 1 },
};

async function startRole(
  { home, keep, profile }: Lab,
  role: Role,
  name: string,
  env: Environment,
  ports: number[],
): Promise<RoleProcess> {
  const [port, healthPort] = ports.map(String);
  const own = { RINGTRUE_RELAY_PORT: port, RINGTRUE_API_PORT: port, RINGTRUE_HEALTH_PORT: healthPort };
  const flags = profile ? ['--cpu-prof', `--cpu-prof-dir=${join(profile, name)}`] : [];
  // A profile is written only on a clean exit.
  const stopWith = profile ? 'SIGTERM' : 'SIGKILL';
  const child = keep(startNode(home, name, [...flags, CLI, role], { ...env, ...own }, { stopWith }));
  const healthUrl = `http://127.0.0.1:${healthPort}`;
  await untilReady(child, `${healthUrl}/readyz`);
  return { ...child, role, url: `http://127.0.0.1:${port}`, healthUrl };
}

/** The built product, with one process for each role. */
export async function startRingtrue(lab: Lab, setup: Setup): Promise<Ringtrue> {
  const { roles = ['relay', 'api', 'worker'], channels = 1000, dialsPerSecond = 30, ...plan } = setup;
  const [carrier] = await Promise.all([startCarrier(lab, 'ringtrue', plan), migrateDatabase({ ...lab.env })]);
  const env = {
    ...lab.env,
    ...carrier.env,
    RINGTRUE_RELAY_HOST: '127.0.0.1',
    RINGTRUE_MAX_CHANNELS: String(channels),
    RINGTRUE_DIALS_PER_SECOND: String(dialsPerSecond),
    RINGTRUE_TEXTS_PER_SECOND: '100000',
    // There are few fictional numbers, so each is rung many times.
    RINGTRUE_DAILY_CALLS_PER_NUMBER: '100000',
    // Tenants' webhooks go to a loopback address.
    RINGTRUE_ALLOW_PRIVATE_WEBHOOKS: 'true',
  };
  const ports = await freePorts(roles.length * 2);
  const processes = await Promise.all(
    roles.map((role, n) => startRole(lab, role, `${role}-${n}`, env, ports.slice(n * 2))),
  );
  const inRole = (wanted?: Role): RoleProcess[] => processes.filter(({ role }) => role === (wanted ?? role));
  const webhookUrls = inRole('relay').map(({ url }) => url + WEBHOOK_PATH);
  await carrier.ask('sendTo', webhookUrls);
  const endpoint = {
    url: inRole('api')[0]?.url ?? '',
    key: (await createApiKey(lab.db, 'bench', null)).secret,
  };
  const api = apiClient(endpoint);

  return {
    ...readingsOf(lab.db, 'calls'),
    carrier,
    env,
    endpoint,
    api,
    processes,
    webhookUrl: webhookUrls[0] ?? '',
    receivers: inRole('relay').map(({ pid }) => pid),
    pids: (role) => inRole(role).map(({ pid }) => pid),
    async call(count, message, definition = {}, firstPhone = 0) {
      const body = { ...CAMPAIGN, key: randomUUID(), message: `${message}{{lap}}`, ...definition };
      const { id } = await api.send<{ id: string }>('POST', '/campaigns', body);
      // A number that comes round again has another message, or it would be a duplicate.
      const lines = Array.from(
        { length: count },
        (_none, n) => `${nthPhone(firstPhone + n)},${Math.floor(n / FICTIONAL_NUMBERS)}\n`,
      );
      await api.send('PUT', `/campaigns/${id}/contacts`, Readable.from([`phone,lap\n${lines.join('')}`]));
      await api.send('POST', `/campaigns/${id}/start`, {});
      return id;
    },
  };
}
