import { Context as Activity } from '@temporalio/activity';

const BEAT_MS = 700;

/** Shows Temporal that the worker is alive for as long as `work` runs. Quick work never beats, and costs no transition. */
export async function withHeartbeat<Result>(
  work: (cancelled: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const activity = Activity.current();
  const beat = setInterval(() => activity.heartbeat(), BEAT_MS);
  try {
    return await work(activity.cancellationSignal);
  } finally {
    clearInterval(beat);
  }
}
