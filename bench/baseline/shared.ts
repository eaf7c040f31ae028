import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import Telnyx from 'telnyx';

// The usual design: a web process that queues a job for each webhook, and a worker that keeps call state in Postgres.

export function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set`);
  return value;
}

export interface CallEvent {
  id: string;
  event_type: string;
  payload: { id: string; parts: number; call_control_id: string; client_state: string; result?: string };
}

export type Work =
  | { do: 'dial'; to: string; message: string }
  | { do: 'text'; to: string; message: string }
  | { do: 'handle'; event: CallEvent }
  | { do: 'clean_up'; controlId: string }
  | { do: 'sweep' };

export const telnyx = new Telnyx({
  baseURL: setting('TELNYX_BASE_URL'),
  apiKey: setting('TELNYX_API_KEY'),
  publicKey: setting('TELNYX_PUBLIC_KEY'),
});
export const redis = new Redis(setting('REDIS_URL'), { maxRetriesPerRequest: null });

const options = {
  connection: redis,
  defaultJobOptions: { attempts: 3, backoff: { type: 'exponential', delay: 1000 }, removeOnComplete: true },
};
// Apart, so that a long list does not hold up the calls that are live.
export const dials = new Queue<Work>('dials', options);
export const texts = new Queue<Work>('texts', options);
export const events = new Queue<Work>('events', options);
