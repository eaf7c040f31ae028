import { say } from '../../src/cli/output';
import { errorMessage } from '../../src/platform/errors';
import { type Figure, median } from '../figures';
import { megabytesOf, waitFor } from '../rig/processes';
import type { Ringtrue } from '../rig/ringtrue';

/** The target for a page, a list or one change. */
export const PROMPT_MS = 100;
const FLAT_MEGABYTES = 100;
const TRIES = 5;

/** A failure is told and gives NaN, so that one broken route does not cost the rest of a long run. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  try {
    await work();
    return performance.now() - startedAt;
  } catch (error) {
    say(errorMessage(error));
    process.exitCode = 1;
    return NaN;
  }
}

export async function timeGet({ api }: Ringtrue, path: string, shownAs = path): Promise<Figure> {
  const times: number[] = [];
  while (times.length < TRIES) times.push(await timed(() => api.get(path)));
  const value = times.includes(NaN) ? NaN : median(times);
  return { measure: `GET ${shownAs}`, unit: 'ms', value, atMost: PROMPT_MS };
}

/** The time of a request that goes through many rows, and how far the API's memory rose meanwhile. */
export async function timedInBulk(
  ringtrue: Ringtrue,
  measure: string,
  work: () => Promise<unknown>,
): Promise<Figure[]> {
  const memory = async (): Promise<number> => await megabytesOf(ringtrue.pids('api'));
  const before = await memory();
  let [most, over] = [before, false];
  const [ms] = await Promise.all([
    timed(work).finally(() => (over = true)),
    waitFor(measure, async () => ((most = Math.max(most, await memory())), over), 600, 100),
  ]);
  return [
    { measure, unit: 'ms', value: ms },
    { measure: `${measure}: rise in memory`, unit: 'MB', value: most - before, atMost: FLAT_MEGABYTES },
  ];
}
