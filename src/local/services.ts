import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startTogether } from '../platform/cleanup';
import { errorMessage, Refusal } from '../platform/errors';
import type { Stoppable } from '../platform/loop';
import { localPostgres } from './postgres';
import { freePorts, runningPid, type Service, writePidFile } from './processes';
import { localRedis } from './redis';
import { localTemporal } from './temporal';

export interface Addresses {
  DATABASE_URL?: string | undefined;
  REDIS_URL?: string | undefined;
  TEMPORAL_ADDRESS?: string | undefined;
  RINGTRUE_TEMPORAL_UI_URL?: string | undefined;
}

export interface LocalServices extends Stoppable {
  /** The settings that point at the services started here. */
  env: Addresses;
  services: Partial<Record<'postgres' | 'redis' | 'temporal', Service>>;
}

/** Starts each service that has no address yet, on free loopback ports, with its data under `home`. */
export function startLocalServices(
  home: string,
  given: Addresses,
  say: (message: string) => void,
): Promise<LocalServices> {
  return startTogether(async (keep) => {
    keep(claimHome(home));
    const [pgPort = 0, redisPort = 0, grpc = 0, http = 0, ui = 0] = await freePorts(5);
    const started: Omit<LocalServices, 'stop'> = { env: {}, services: {} };
    keep({
      stop: async () =>
        void (await Promise.all(Object.values(started.services).map((service) => service.stop()))),
    });

    const starts = await Promise.allSettled([
      given.TEMPORAL_ADDRESS ??
        localTemporal(home, { grpc, http, ui }, say).then((temporal) => {
          Object.assign(started.env, {
            TEMPORAL_ADDRESS: temporal.address,
            RINGTRUE_TEMPORAL_UI_URL: temporal.uiUrl,
          });
          return (started.services.temporal = temporal).start();
        }),
      given.REDIS_URL ??
        localRedis(home, redisPort, say).then((redis) => {
          started.env.REDIS_URL = redis.url;
          return (started.services.redis = redis).start();
        }),
      given.DATABASE_URL ??
        localPostgres(home, pgPort, say).then((postgres) => {
          started.env.DATABASE_URL = postgres.url;
          return (started.services.postgres = postgres).start();
        }),
    ]);
    for (const start of starts) if (start.status === 'rejected') throw start.reason;
    return started;
  });
}

/** One Ringtrue to a home, or each would take the other's services for leftovers. */
function claimHome(home: string): Stoppable {
  const pidFile = join(home, 'ringtrue.pid');
  const owner = runningPid(pidFile);
  if (owner)
    throw new Refusal(
      `Ringtrue is already running on ${home} (process ${owner}). Stop it, or set another RINGTRUE_HOME.`,
      'conflict',
    );
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    rmSync(pidFile, { force: true });
    writePidFile(pidFile, process.pid, 'wx');
  } catch (error) {
    throw new Refusal(
      `Cannot use ${home} for local data: ${errorMessage(error)}. Set another RINGTRUE_HOME.`,
    );
  }
  return { stop: async () => rmSync(pidFile, { force: true }) };
}
