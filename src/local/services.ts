import { startTogether } from '../platform/cleanup';
import { allFinished } from '../platform/errors';
import type { Log } from '../platform/log';
import { startLoop, type Stoppable } from '../platform/loop';
import { claimHome } from './home';
import { localPostgres } from './postgres';
import { freePorts, type Service } from './processes';
import { localRedis } from './redis';
import { localTemporal } from './temporal';

export const SERVICE_NAMES = ['postgres', 'redis', 'temporal'] as const;
const WATCH_MS = 1000;

export interface Addresses {
  DATABASE_URL?: string | undefined;
  REDIS_URL?: string | undefined;
  TEMPORAL_ADDRESS?: string | undefined;
  RINGTRUE_TEMPORAL_UI_URL?: string | undefined;
}

export interface LocalServices extends Stoppable {
  /** The settings that point at the services started here. */
  env: Addresses;
  services: Partial<Record<(typeof SERVICE_NAMES)[number], Service>>;
}

/** Starts each service that has no address yet, on free loopback ports, with its data under `home`. */
export function startLocalServices(
  home: string,
  given: Addresses,
  say: (message: string) => void,
): Promise<LocalServices> {
  return startTogether(async (keep) => {
    keep(claimHome(home));
    const [pgPort = 0, redisPort = 0, grpc = 0, http = 0, spare = 0] = await freePorts(5);
    const started: Omit<LocalServices, 'stop'> = { env: {}, services: {} };
    keep({ stop: () => stopAll(Object.values(started.services)) });

    await allFinished([
      given.TEMPORAL_ADDRESS ??
        localTemporal(home, { grpc, http, spare }, say).then((temporal) => {
          Object.assign(started.env, {
            TEMPORAL_ADDRESS: temporal.address,
            RINGTRUE_TEMPORAL_UI_URL: given.RINGTRUE_TEMPORAL_UI_URL ?? temporal.uiUrl,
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
    return started;
  });
}

async function stopAll(parts: Stoppable[]): Promise<void> {
  await allFinished(parts.map((part) => part.stop()));
}

/** Starts each service again, at the same address, whenever it dies. */
export function superviseServices({ services }: LocalServices, log: Log): Stoppable {
  const watches = Object.entries(services).map(([name, service]) =>
    startLoop({ name: `starting the local ${name} again`, everyMs: WATCH_MS, log }, async () => {
      if (service.pid()) return;
      await service.start();
      log.warn(`the local ${name} had stopped, and is running again; ${name}.previous.log may say why`);
    }),
  );
  return { stop: () => stopAll(watches) };
}
