import { once } from 'node:events';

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
