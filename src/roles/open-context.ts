import type { ConnectionLike } from '@temporalio/client';
import { Semaphore } from 'async-mutex';
import type { Context } from '../context';
import type { Keep } from '../platform/cleanup';
import { openPool } from '../platform/db';
import { openInstallation } from '../platform/installation';
import type { Log } from '../platform/log';
import { createMetrics } from '../platform/metrics';
import { migrate } from '../platform/migrate';
import { openNotices } from '../platform/notices';
import { openRedis } from '../platform/redis';
import type { Role } from '../platform/sessions';
import { required, type Settings } from '../platform/settings';
import { temporalClient } from '../platform/temporal';
import { connectTelnyx } from '../telnyx/client';
import { connectDatabase } from './database';

const MOST_SETTLEMENTS = 4;

/**
 * Connects to everything and brings the schema up to date. The function returned opens a role's context, with Postgres
 * connections of its own. `keep` gets what has to be closed.
 */
export async function openContexts(
  settings: Settings,
  connection: ConnectionLike,
  log: Log,
  keep: Keep,
): Promise<(role: Role) => Context> {
  const db = await connectDatabase(settings, log);
  const installation = await migrate(db)
    .then(() => openInstallation(db, settings))
    .finally(() => db.end());

  const redis = await openRedis(required(settings, 'REDIS_URL'), installation, log);
  const notices = openNotices(redis);
  keep({
    async stop() {
      notices.close();
      redis.disconnect();
    },
  });
  const shared = {
    settings,
    installation,
    redis,
    notices,
    temporal: temporalClient(connection, settings),
    telnyx: connectTelnyx(settings, installation),
    log,
    metrics: createMetrics(),
    starting: new AbortController(),
    draining: new AbortController(),
  };
  return (role) => {
    const own = openPool(required(settings, 'DATABASE_URL'), log, role);
    keep({ stop: () => own.end() });
    return { ...shared, db: own, settling: new Semaphore(MOST_SETTLEMENTS) };
  };
}
