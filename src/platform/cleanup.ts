import type { Stoppable } from './loop';

export type Keep = <Part extends Stoppable>(part: Part) => Part;

/** Starts several parts as one. They stop in reverse order, and also if a later one fails to start. */
export async function startTogether<Result extends object>(
  start: (keep: Keep) => Promise<Result>,
): Promise<Result & Stoppable> {
  const parts: Stoppable[] = [];
  async function stopFrom(part: Stoppable | undefined): Promise<void> {
    if (part) await part.stop().finally(() => stopFrom(parts.pop()));
  }
  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => (stopped ??= stopFrom(parts.pop()));
  try {
    const result = await start((part) => (parts.push(part), part));
    return { ...result, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
