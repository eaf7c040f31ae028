import { once } from 'node:events';
import { pause, type Stoppable } from '../platform/loop';
import { say } from './output';

export interface Interrupts {
  /** Finish what is under way, and stop. */
  first: AbortSignal;
  /** Stop now. */
  second: AbortSignal;
}

// Under npm, one Ctrl-C arrives twice: from the terminal, and passed on.
const ECHO_MS = 300;

/** Takes over the signals that would end the process, so that it can stop what it started. */
export function catchInterrupts(): Interrupts {
  const [first, second] = [new AbortController(), new AbortController()];
  let firstAt = Infinity;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      if (Date.now() - firstAt > ECHO_MS) second.abort();
      firstAt = Math.min(firstAt, Date.now());
      first.abort();
    });
  }
  return { first: first.signal, second: second.signal };
}

export async function whenAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}

const STOP_MS = 10_000;
let abandoned = false;

/** A worker cannot stop cleanly while Temporal or Postgres does not answer. Leaving it loses nothing, as after a crash. */
export async function stopOrAbandon(part: Stoppable): Promise<void> {
  const stopped = new AbortController();
  await Promise.race([part.stop().finally(() => stopped.abort()), pause(STOP_MS, stopped.signal)]);
  if (stopped.signal.aborted) return;
  say('Postgres or Temporal does not answer, so Ringtrue stops without waiting for it.');
  abandoned = true;
}

/** What was abandoned would keep the process alive. */
export function exitIfAbandoned(): void {
  if (abandoned) process.exit();
}
