import type { ConnectionLike } from '@temporalio/client';
import { Semaphore } from 'async-mutex';
import type { Context } from '../context';
import type { Keep } from '../platform/cleanup';
import { openInstallation } from '../platform/installation';
import type { Log } from '../platform/log';
import { createMetrics } from '../platform/metrics';
import { migrate } from '../platform/migrate';
import { openNotices } from '../platform/notices';
import { openRedis } from '../platform/redis';
import { required, type Settings } from '../platform/settings';
import { temporalClient } from '../platform/temporal';
import { connectTelnyx } from '../telnyx/client';
import { connectDatabase } from './database';

const MOST_SETTLEMENTS = 4;

/** Connects to everything and brings the schema up to date. `keep` gets what has to be closed. */
export async function openContext(
  settings: Settings,
  connection: ConnectionLike,
  log: Log,
  keep: Keep,
): Promise<Context> {
  const db = await connectDatabase(settings, log);
  keep({ stop: () => db.end() });
  await migrate(db);
  const installation = await openInstallation(db, settings);

  const redis = await openRedis(required(settings, 'REDIS_URL'), installation, log);
  const notices = openNotices(redis);
  keep({
    async stop() {
      notices.close();
      redis.disconnect();
    },
  });
  return {
    settings,
    installation,
    db,
    settling: new Semaphore(MOST_SETTLEMENTS),
    redis,
    notices,
    temporal: temporalClient(connection, settings),
    telnyx: connectTelnyx(settings, installation),
    log,
    metrics: createMetrics(),
    draining: new AbortController(),
  };
}
