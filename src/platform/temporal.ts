import { Client, Connection, type ConnectionLike } from '@temporalio/client';
import { defaultPayloadConverter } from '@temporalio/common';
import { errorCode } from './errors';
import { required, type Settings } from './settings';

const GRPC_NOT_FOUND = 5;
const DEADLINE_MS = 5000;

/** Connects on first use, so that a relay starts and stores events while Temporal is away. */
export function lazyConnection(settings: Settings): Connection {
  return Connection.lazy({
    address: required(settings, 'TEMPORAL_ADDRESS'),
    channelArgs: { 'grpc.max_reconnect_backoff_ms': 1000 },
  });
}

export function temporalClient(connection: ConnectionLike): Client {
  return new Client({ connection });
}

/** Temporal's client has no deadline of its own, and retries for a long time. */
export function promptly<Result>(client: Client, request: () => Promise<Result>): Promise<Result> {
  return client.withDeadline(Date.now() + DEADLINE_MS, request);
}

export const isNotFound = (error: unknown): boolean => errorCode(error) === GRPC_NOT_FOUND;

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
    if (isNotFound(error)) return false;
    throw error;
  }
}
