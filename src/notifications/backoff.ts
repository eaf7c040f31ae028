const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

/** How long an event is retried for, before it is kept for replay. */
export const RETRY_FOR_MS = 24 * HOUR;

const FIRST_PAUSES_MS = [5 * SECOND, 30 * SECOND, 2 * MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR];
const LONGEST_PAUSE_MS = 2 * HOUR;

/** The pause after this many failed attempts. `chance`, in [0, 1), spreads out events that failed together. */
export function retryPauseMs(attempts: number, askedMs: number, chance: number): number {
  const planned = (FIRST_PAUSES_MS[attempts - 1] ?? LONGEST_PAUSE_MS) * (1 - chance / 5);
  return Math.max(planned, Math.min(askedMs, LONGEST_PAUSE_MS));
}
