import { makeTelemetryFilterString, NativeConnection, Runtime } from '@temporalio/worker';
import { errorMessage, Refusal } from '../platform/errors';
import type { Log } from '../platform/log';
import type { Settings } from '../platform/settings';
import { connectionOptions } from '../platform/temporal';

const REPEAT_MS = 30_000;
let installed = false;

/** Temporal's runtime is one per process. Its logs join ours, each message at most once in a while: an outage floods them. */
function installRuntime(log: Log): void {
  if (installed) return;
  installed = true;
  const lastLogged = new Map<string, number>();
  const quiet = (): void => undefined;
  const forward = (message: string, meta: Record<string, unknown> = {}): void => {
    const key = message.slice(0, 40);
    const stopping = (meta.error as Error | undefined)?.name === 'AbortError';
    if (stopping || Date.now() - (lastLogged.get(key) ?? 0) < REPEAT_MS) return;
    lastLogged.set(key, Date.now());
    log.warn(
      { err: meta.error, workflowId: meta.workflowId, activity: meta.activityType },
      `Temporal: ${message}`,
    );
  };
  Runtime.install({
    shutdownSignals: [],
    logger: { log: quiet, trace: quiet, debug: quiet, info: quiet, warn: forward, error: forward },
    telemetryOptions: {
      logging: { filter: makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' }), forward: {} },
    },
  });
}

export async function connectWorker(settings: Settings, log: Log): Promise<NativeConnection> {
  installRuntime(log);
  const options = connectionOptions(settings);
  // Our messages are a few hundred bytes, so gzip would only cost CPU at both ends.
  return NativeConnection.connect({ ...options, grpcCompression: { codec: 'none' } }).catch(
    (error: unknown) => {
      throw new Refusal(
        `Cannot reach Temporal at ${options.address}: ${errorMessage(error)}. Check TEMPORAL_ADDRESS, and the settings for TLS and the API key.`,
        'unavailable',
      );
    },
  );
}
