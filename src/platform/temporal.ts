import { Client, Connection, type ConnectionLike } from '@temporalio/client';
import { defaultPayloadConverter } from '@temporalio/common';
import { type ClientConnectConfig, loadClientConnectConfig } from '@temporalio/envconfig';
import { errorCode, errorMessage, Refusal } from './errors';
import { required, type Settings } from './settings';

const GRPC_NOT_FOUND = 5;
const DEADLINE_MS = 5000;

/** Only the settings count: a profile of Temporal's own CLI, or this process's environment, must not steer a simulation. */
export function connectionOptions(settings: Settings): ClientConnectConfig['connectionOptions'] {
  const overrideEnvVars = {
    ...settings.temporalEnv,
    TEMPORAL_ADDRESS: required(settings, 'TEMPORAL_ADDRESS'),
  };
  try {
    return loadClientConnectConfig({ disableFile: true, overrideEnvVars }).connectionOptions;
  } catch (error) {
    throw new Refusal(`The TEMPORAL_TLS settings cannot be used: ${errorMessage(error)}.`);
  }
}

/** Connects on first use, so that a relay starts and stores events while Temporal is away. */
export function lazyConnection(settings: Settings): Connection {
  return Connection.lazy({
    ...connectionOptions(settings),
    channelArgs: { 'grpc.max_reconnect_backoff_ms': 1000 },
  });
}

export function temporalClient(connection: ConnectionLike, settings: Settings): Client {
  return new Client({ connection, namespace: settings.temporalEnv.TEMPORAL_NAMESPACE ?? 'default' });
}

/** Temporal's client has no deadline of its own, and retries for a long time. */
export function promptly<Result>(client: Client, request: () => Promise<Result>): Promise<Result> {
  return client.withDeadline(Date.now() + DEADLINE_MS, request);
}

export interface Signal {
  workflowId: string;
  name: string;
  /** Temporal drops a signal whose request id the run already holds. */
  requestId: string;
  payload: unknown;
}

/** Returns false if the workflow is not running. The raw service is used because only it takes a request id. */
export async function signalOnce(client: Client, signal: Signal): Promise<boolean> {
  try {
    await promptly(client, () =>
      client.workflowService.signalWorkflowExecution({
        namespace: client.options.namespace,
        workflowExecution: { workflowId: signal.workflowId },
        signalName: signal.name,
        requestId: signal.requestId,
        input: { payloads: [defaultPayloadConverter.toPayload(signal.payload)] },
      }),
    );
    return true;
  } catch (error) {
    if (errorCode(error) === GRPC_NOT_FOUND) return false;
    throw error;
  }
}
