import { together } from './errors';
import type { Stoppable } from './loop';

export type Keep = <Part extends Stoppable>(part: Part) => Part;

/** Starts several parts as one. They stop in reverse order, and also if a later one fails to start. */
export async function startTogether<Result extends object>(
  start: (keep: Keep) => Promise<Result>,
): Promise<Result & Stoppable> {
  const parts: Stoppable[] = [];
  async function stopAll(failures: unknown[]): Promise<void> {
    for (const part of parts.reverse()) await part.stop().catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw together(failures);
  }
  let stopped: Promise<void> | undefined;
  try {
    const result = await start((part) => (parts.push(part), part));
    return { ...result, stop: () => (stopped ??= stopAll([])) };
  } catch (error) {
    return stopAll([error]) as Promise<never>;
  }
}
