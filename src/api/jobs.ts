import { Readable } from 'node:stream';
import type { Context } from '../context';
import {
  createJob,
  endJob,
  type Job,
  pruneJobs,
  readJobFile,
  renewLease,
  takeOverJob,
} from '../operations/jobs';
import { asBulkWork } from '../platform/bulk-work';
import { isOutage, Refusal } from '../platform/errors';
import type { ApiKey } from '../tenants/api-keys';
import { callFrom, type Input } from './input';
import { problemOf } from './problems';
import { nameOf, type Received, type Route } from './route';
import { ROUTES } from './routes';
import { ownerOf } from './transfers';

// A long route can be carried out as a job: the same handler, run from the stored request. The process that took the
// request begins it. If that one stops, a worker runs the handler again.

interface StoredRequest extends Input {
  route: string;
  key: ApiKey;
  owner: string;
}

const RENEW_MS = 500;
/** A job that keeps killing its process must not go through every worker for ever. */
const MOST_RUNS = 5;

export async function startJob(route: Route, call: Received): Promise<Job> {
  const { context, key } = call;
  const { params, query, body } = call.request;
  const request: StoredRequest = { route: nameOf(route), key, owner: ownerOf(call), params, query, body };
  const job = await createJob(
    context.db,
    { tenantId: key.tenantId, summary: route.summary, request },
    call.file,
  );
  runInBackground(context, job);
  return job;
}

export async function carryOnJobs(context: Context): Promise<'more' | undefined> {
  await pruneJobs(context.db);
  const job = context.draining.signal.aborted ? undefined : await takeOverJob(context.db);
  if (job) runInBackground(context, job);
  return job && 'more';
}

function runInBackground(context: Context, job: Job): void {
  run(context, job).catch((err: unknown) =>
    context.log.warn({ err, jobId: job.id }, 'a job was interrupted, and will be run again'),
  );
}

async function run(context: Context, job: Job): Promise<void> {
  const { db, log } = context;
  let [share, leased] = [0, true];
  // A renewal that fails leaves the lease to run out, and a later one finds whether it did.
  const renew = (): void =>
    void renewLease(db, job, share).then(
      (held) => (leased = held),
      () => undefined,
    );
  const renewing = setInterval(renew, RENEW_MS).unref();
  function progress(now: number): void {
    if (!leased || db.ending) throw new Refusal('Another process carries this job on.', 'unavailable');
    share = now;
  }
  try {
    await endJob(db, job, 'done', await carryOut(context, job, progress));
  } catch (err) {
    if (isOutage(err) && job.runs < MOST_RUNS) throw err;
    const problem = problemOf(err);
    if (problem.status >= 500) log.error({ err, jobId: job.id }, 'a job failed');
    await endJob(db, job, 'failed', problem);
  } finally {
    clearInterval(renewing);
  }
}

async function carryOut(context: Context, job: Job, progress: (share: number) => void): Promise<unknown> {
  const { route: name, key, owner, ...input } = job.request as StoredRequest;
  const route = ROUTES.find((candidate) => nameOf(candidate) === name);
  if (!route || job.runs > MOST_RUNS)
    throw new Refusal(
      "This job was interrupted, and could not be carried on. See the server's log, and ask again.",
      'unavailable',
    );
  const call = { ...callFrom(route, context, key, input), progress };
  if (!route.takesFile) return route.handle(call);
  const file = Readable.from(readJobFile(context.db, job.id, progress), { objectMode: false });
  return asBulkWork(owner, () => route.handle({ ...call, file }));
}
