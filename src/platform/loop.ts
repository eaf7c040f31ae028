import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from './log';

export interface Stoppable {
  stop(): Promise<void>;
}

/** Sleeps, but returns early and quietly once `signal` is aborted. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await sleep(Math.max(0, ms), undefined, { signal }).catch(() => undefined);
}

export interface LoopOptions {
  name: string;
  everyMs: number;
  log: Log;
}

/** Repeats `work` until stopped, at once when it returns 'more'. Of a run of failures, the first is logged. */
export function startLoop({ name, everyMs, log }: LoopOptions, work: () => Promise<unknown>): Stoppable {
  const stopping = new AbortController();
  const finished = (async () => {
    let failing = false;
    while (!stopping.signal.aborted) {
      const dueAt = Date.now() + everyMs;
      try {
        const result = await work();
        failing = false;
        if (result === 'more') continue;
      } catch (err) {
        if (!failing) log.warn({ err }, `${name} failed, and will be tried again`);
        failing = true;
      }
      await pause(dueAt - Date.now(), stopping.signal);
    }
  })();
  return {
    async stop() {
      stopping.abort();
      await finished;
    },
  };
}
