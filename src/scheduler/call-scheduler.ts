import { undialedCalls } from '../calls/admitted';
import { startCallWorkflow } from '../calls/workflow-control';
import { readAgenda } from '../campaigns/reviews';
import { tellNews } from '../campaigns/workflow-control';
import type { Context } from '../context';
import { pause, startLoop, type Stoppable } from '../platform/loop';
import { countWorkers } from '../platform/workers';
import { admitCalls } from './admission/admit';
import { startCloser } from './closing';
import { setAside } from './faults';
import { reviewCampaigns } from './review';

/** Notices only hurry things up: Postgres is looked at this often whatever happens. */
const POLL_MS = 1000;
/** The calls that end meanwhile share the next pass. */
const REST_MS = 15;
/** For a campaign that was locked, by a settlement or by another worker's pass. */
const RETRY_MS = 50;
const RECOUNT_MS = 5000;

/** Every worker runs this: review the campaigns that are due, admit calls from those that are ready, and start them. */
export function startCallScheduler(context: Context): Stoppable {
  const { db, log, notices, draining, settings } = context;
  const closer = startCloser(context);
  const starter = callStarter(context);
  let noticed = new AbortController();
  const unsubscribe = notices.subscribe(() => noticed.abort());
  let sweptAt = 0;

  /** Returns when the next pass is needed. */
  async function pass(): Promise<number> {
    const now = Date.now();
    const { due, nextDueAt, anyReady } = await readAgenda(db, now);
    const reviews = due.length > 0 ? await reviewCampaigns(context, due) : [];
    for (const { campaign, closing } of reviews) if (closing) closer.add(campaign.id);
    tellNews(context, reviews);

    const ready = anyReady || reviews.some((review) => review.ready.call);
    const admission = ready && !draining.signal.aborted ? await admitCalls(context) : undefined;
    starter.start(admission?.callIds ?? []);
    tellNews(context, admission?.statuses ?? []);

    // A worker may have died between admitting calls and starting their workflows.
    if (now - sweptAt > settings.timing.watchMs) {
      sweptAt = now;
      starter.start(await undialedCalls(db, new Date(now - settings.timing.watchMs)));
    }
    const reviewAt = reviews.length > 0 ? now : due.length > 0 ? now + RETRY_MS : nextDueAt?.getTime();
    return Math.min(now + POLL_MS, reviewAt ?? Infinity, admission?.againAt ?? Infinity);
  }

  const loop = startLoop({ name: 'scheduling calls', everyMs: POLL_MS, log }, async () => {
    noticed = new AbortController();
    const nextAt = await pass().catch((error: unknown) =>
      setAside(context, error).then(() => Date.now() + RETRY_MS),
    );
    await pause(REST_MS);
    await pause(nextAt - Date.now(), noticed.signal);
    return 'more';
  });

  return {
    async stop() {
      unsubscribe();
      const stopped = loop.stop();
      noticed.abort();
      await stopped;
      await Promise.all([closer.stop(), starter.stop()]);
    },
  };
}

/** Starts calls' workflows without holding up the next pass. */
function callStarter(context: Context): Stoppable & { start(callIds: string[]): void } {
  const starting = new Map<string, Promise<unknown>>();
  let counted = { at: 0, alone: Promise.resolve(true) };

  /** An eager start saves a state transition but keeps the call on this worker, so it is only for one that is alone. */
  function isAlone(): Promise<boolean> {
    if (Date.now() - counted.at > RECOUNT_MS) {
      const workers = countWorkers(context.temporal, context.installation);
      counted = {
        at: Date.now(),
        alone: workers.then(
          (count) => count <= 1,
          () => false,
        ),
      };
    }
    return counted.alone;
  }

  return {
    start(callIds) {
      for (const callId of callIds.filter((id) => !starting.has(id))) {
        const started = isAlone()
          .then((eager) => startCallWorkflow(context, callId, { eager }))
          .catch((err: unknown) => context.log.warn({ err, callId }, 'a call will be started later'));
        starting.set(
          callId,
          started.finally(() => starting.delete(callId)),
        );
      }
    },
    stop: async () => void (await Promise.all(starting.values())),
  };
}
