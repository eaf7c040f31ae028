import type { Context } from '../context';
import { pause, startLoop, type Stoppable } from '../platform/loop';
import { retryPauseMs } from './backoff';
import { changeEndpoint } from './endpoints';
import { signedRequestOf } from './signed-requests';
import { openPoster, type Poster } from './poster';
import { type Attempt, busyEndpoints, claim, destinationOf, recordAttempts, recordHealth } from './queue';

const POLL_MS = 200;
const TIMEOUT_MS = 15_000;
const LEASE_MS = 2 * TIMEOUT_MS;
/** How many requests one worker has out to one endpoint. */
const AT_ONCE = 16;
/** The pause after a full round of failures, so that a dead endpoint's backlog costs little. */
const REST_MS = 5000;
const STOP_GRACE_MS = 2000;
const GONE = 410;

/** Sends tenants' webhooks. Each endpoint has a lane of its own, which holds no database connection while it waits. */
export function startNotifier(context: Context): Stoppable {
  const { db, log, settings } = context;
  const poster = openPoster({
    allowPrivate: settings.RINGTRUE_ALLOW_PRIVATE_WEBHOOKS,
    timeoutMs: TIMEOUT_MS,
  });
  const stopping = new AbortController();
  const lanes = new Map<string, Promise<void>>();

  const loop = startLoop({ name: "Sending tenants' webhooks", everyMs: POLL_MS, log }, async () => {
    for (const id of await busyEndpoints(db)) {
      if (lanes.has(id)) continue;
      const lane = drain(context, poster, id, stopping.signal)
        .catch((err: unknown) =>
          log.warn({ err, endpointId: id }, 'webhooks could not be sent, and will be tried again'),
        )
        .finally(() => lanes.delete(id));
      lanes.set(id, lane);
    }
  });
  return {
    async stop() {
      await loop.stop();
      stopping.abort();
      const force = setTimeout(poster.close, STOP_GRACE_MS);
      await Promise.all(lanes.values());
      clearTimeout(force);
      poster.close();
    },
  };
}

async function drain(
  context: Context,
  poster: Poster,
  endpointId: string,
  stopping: AbortSignal,
): Promise<void> {
  while (!stopping.aborted) {
    const attempts = await sendRound(context, poster, endpointId);
    if (attempts.length === 0) return;
    await recordAttempts(context.db, attempts);
    const allFailed = attempts.every(({ error }) => error);
    await recordHealth(context.db, endpointId, allFailed ? attempts[0]?.error : undefined);
    if (attempts.some(({ status }) => status === GONE))
      await changeEndpoint(context, endpointId, { enabled: false });
    if (allFailed && attempts.length === AT_ONCE)
      await pause(REST_MS / context.settings.RINGTRUE_TIME_SCALE, stopping);
  }
}

async function sendRound({ db, settings }: Context, poster: Poster, endpointId: string): Promise<Attempt[]> {
  const destination = await destinationOf(db, endpointId);
  if (!destination) return [];
  const { url, tenantId, secrets } = destination;
  const deliveries = await claim(db, endpointId, AT_ONCE, LEASE_MS);
  return Promise.all(
    deliveries.map(async (delivery) => {
      const answer = await poster.post(url, signedRequestOf(delivery, tenantId, secrets));
      const pauseMs = retryPauseMs(delivery.attempts + 1, answer.retryAfterMs ?? 0, Math.random());
      return { ...answer, id: delivery.id, pauseMs: pauseMs / settings.RINGTRUE_TIME_SCALE };
    }),
  );
}
