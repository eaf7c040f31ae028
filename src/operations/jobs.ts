import type { Readable } from 'node:stream';
import type { Pool } from 'pg';
import { asJson, type Db, firstRow, oneRow, rows, transaction, type Tx } from '../platform/db';
import { Refusal } from '../platform/errors';
import { randomId } from '../platform/ids';

// A job is a request that is carried out after it has been answered. One process at a time holds its lease.

export const JOB_STATES = ['running', 'done', 'failed'] as const;

export interface Job {
  id: string;
  /** That of the API key; null for the operator's. */
  tenantId: string | null;
  summary: string;
  request: unknown;
  state: (typeof JOB_STATES)[number];
  progress: number;
  result: unknown;
  /** How often it has been begun. A run that has been overtaken can change nothing here. */
  runs: number;
  createdAt: Date;
  endedAt: Date | null;
}

export const JOBS_KEPT_HOURS = 24;
const MOST_RUNNING = 32;
const PART_BYTES = 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;
const LEASE = `clock_timestamp() + interval '10 seconds'`;
const THIS_RUN = `id = $1 AND runs = $2 AND state = 'running'`;
const JOB = `id, tenant_id AS "tenantId", summary, request, state, progress, result, runs, created_at AS "createdAt",
  ended_at AS "endedAt"`;

/** The caller holds the new job's lease. */
export function createJob(
  db: Pool,
  job: Pick<Job, 'tenantId' | 'summary' | 'request'>,
  file: Readable,
): Promise<Job> {
  return transaction(db, async (tx) => {
    const { running } = await oneRow<{ running: number }>(
      tx,
      `SELECT count(*) AS running FROM jobs WHERE state = 'running' AND tenant_id IS NOT DISTINCT FROM $1`,
      [job.tenantId],
    );
    if (running >= MOST_RUNNING)
      throw new Refusal(`You have ${MOST_RUNNING} jobs under way. Try again when one has ended.`, 'too_many');
    const id = randomId();
    await rows(
      tx,
      'INSERT INTO jobs (id, tenant_id, summary, request, leased_until) VALUES ($1, $2, $3, $4, now())',
      [id, job.tenantId, job.summary, asJson(job.request)],
    );
    await storeFile(tx, id, file);
    return oneRow(tx, `UPDATE jobs SET leased_until = ${LEASE} WHERE id = $1 RETURNING ${JOB}`, [id]);
  });
}

async function storeFile(tx: Tx, id: string, file: AsyncIterable<Buffer>): Promise<void> {
  const chunks: Buffer[] = [];
  let [part, size] = [0, 0];
  const store = (): Promise<unknown> =>
    rows(tx, 'INSERT INTO job_files VALUES ($1, $2, $3)', [id, part++, Buffer.concat(chunks.splice(0))]);
  for await (const chunk of file) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= (part + 1) * PART_BYTES) await store();
  }
  if (chunks.length > 0) await store();
}

/** Tells what share of the file has been taken. */
export async function* readJobFile(
  db: Db,
  id: string,
  onRead: (share: number) => void,
): AsyncGenerator<Buffer> {
  const { parts } = await oneRow<{ parts: number }>(
    db,
    'SELECT count(*) AS parts FROM job_files WHERE job_id = $1',
    [id],
  );
  for (let part = 0; part < parts; part++) {
    const { bytes } = await oneRow<{ bytes: Buffer }>(
      db,
      'SELECT bytes FROM job_files WHERE job_id = $1 AND part = $2',
      [id, part],
    );
    // Its reader parses a chunk in one go, and must leave the process time for other work.
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      onRead((part + at / bytes.length) / parts);
      yield bytes.subarray(at, at + CHUNK_BYTES);
    }
  }
}

export async function getJob(db: Db, id: string): Promise<Job> {
  const job = await firstRow<Job>(db, `SELECT ${JOB} FROM jobs WHERE id = $1`, [id]);
  if (!job) throw new Refusal(`There is no job ${id}.`, 'not_found');
  return job;
}

/** Takes the lease of a job whose process has stopped. */
export function takeOverJob(db: Db): Promise<Job | undefined> {
  return firstRow(
    db,
    `UPDATE jobs SET leased_until = ${LEASE}, runs = runs + 1 WHERE id = (
       SELECT id FROM jobs WHERE state = 'running' AND leased_until < now() ORDER BY leased_until LIMIT 1 FOR UPDATE SKIP LOCKED
     ) RETURNING ${JOB}`,
  );
}

/** Returns false if another process has taken the job over. */
export async function renewLease(db: Db, { id, runs }: Job, progress: number): Promise<boolean> {
  const renewed = await rows(
    db,
    `UPDATE jobs SET leased_until = ${LEASE}, progress = $3 WHERE ${THIS_RUN} RETURNING 1`,
    [id, runs, progress],
  );
  return renewed.length > 0;
}

/** The request and its file may name people, so they go as soon as they are not needed. */
export async function endJob(
  db: Db,
  { id, runs }: Job,
  state: 'done' | 'failed',
  result: unknown,
): Promise<void> {
  await rows(
    db,
    `WITH ended AS (
       UPDATE jobs SET state = $3, result = $4, request = NULL, ended_at = now(), progress = CASE WHEN $3 = 'done' THEN 1 ELSE progress END
       WHERE ${THIS_RUN} RETURNING id
     )
     DELETE FROM job_files WHERE job_id IN (TABLE ended)`,
    [id, runs, state, asJson(result)],
  );
}

export async function pruneJobs(db: Db): Promise<void> {
  await rows(db, `DELETE FROM jobs WHERE ended_at < now() - interval '${JOBS_KEPT_HOURS} hours'`);
}
