import { Presets, SingleBar } from 'cli-progress';
import type { JobReport } from '../api/routes/jobs';
import { Refusal } from '../platform/errors';
import { pause } from '../platform/loop';
import type { ApiClient } from './api-client';

const POLL_MS = { first: 20, most: 500 };
/** Shorter work is over before a bar could be read. */
const QUIET_MS = 1500;

export function progressBar(format: (bar: string) => string): SingleBar {
  return new SingleBar(
    {
      format: format(process.stderr.isTTY ? '{bar} ' : ''),
      barsize: 24,
      noTTYOutput: true,
      notTTYSchedule: 5000,
      gracefulExit: false,
    },
    Presets.shades_classic,
  );
}

/** Waits for a job's result, and shows its progress: a bar on a terminal, plain lines elsewhere. It outlasts a restart of the API. */
export async function resultOf<Reply>(api: ApiClient, doing: string, first: JobReport): Promise<Reply> {
  const bar = progressBar((shown) => `${doing} ${shown}{percentage}%{trouble}`);
  const shownFrom = Date.now() + QUIET_MS;
  let job = first;
  try {
    for (let waitMs = POLL_MS.first; job.state === 'running'; waitMs = Math.min(waitMs * 1.5, POLL_MS.most)) {
      await pause(waitMs);
      let trouble = '';
      try {
        job = await api.get(`/jobs/${job.id}`);
      } catch (error) {
        if (!(error instanceof Refusal && error.kind === 'unavailable')) throw error;
        trouble = `. ${error.message}`;
      }
      if (bar.isActive) bar.update(job.progress, { trouble });
      else if (Date.now() > shownFrom) bar.start(1, job.progress, { trouble });
    }
  } finally {
    bar.stop();
  }
  if (job.problem)
    throw new Refusal(job.problem.detail, job.problem.status >= 500 ? 'unavailable' : 'invalid');
  return job.result as Reply;
}
