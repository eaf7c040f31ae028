import { z } from 'zod';
import { getJob, type Job, JOB_STATES, JOBS_KEPT_HOURS } from '../../operations/jobs';
import { iso, time } from '../fields';
import { type Problem, problemSchema } from '../problems';
import { route, visibleTo } from '../route';

export const jobReport = z.object({
  id: z.string(),
  summary: z.string(),
  state: z.enum(JOB_STATES),
  progress: z.number().describe('How far it has come, from 0 to 1'),
  result: z.unknown().describe('Once it is done, what the request would have answered; until then null'),
  problem: problemSchema.nullable().describe('Why it failed'),
  created_at: time,
  ended_at: time.nullable(),
});

export type JobReport = z.infer<typeof jobReport>;

export function showJob({ id, summary, state, progress, result, createdAt, endedAt }: Job): JobReport {
  return {
    id,
    summary,
    state,
    progress,
    result: state === 'done' ? result : null,
    problem: state === 'failed' ? (result as Problem) : null,
    created_at: createdAt.toISOString(),
    ended_at: iso(endedAt),
  };
}

export const jobRoutes = [
  route({
    method: 'get',
    path: '/jobs/:id',
    summary: `Show how far a job has come, or for ${JOBS_KEPT_HOURS} hours what came of it`,
    access: 'tenant',
    reply: jobReport,
    handle: async ({ context, key, param }) =>
      showJob(visibleTo(key, 'job', await getJob(context.db, param('id')))),
  }),
];
