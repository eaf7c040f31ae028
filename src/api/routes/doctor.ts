import { z } from 'zod';
import { e164 } from '../../conversation/call-definition';
import { examine } from '../../operations/doctor/examine';
import { RESULTS } from '../../operations/doctor/findings';
import { VERDICTS } from '../../operations/doctor/trial/record';
import { findingsOf } from '../../operations/doctor/trial/report';
import { runTrial } from '../../operations/doctor/trial/run';
import { readManifest } from '../../platform/paths';
import { isRealTelnyx } from '../../platform/settings';
import { time } from '../fields';
import { route } from '../route';

const examination = z.object({
  installation: z.string(),
  findings: z.array(
    z.object({
      check: z.string(),
      result: z.enum(RESULTS),
      message: z.string(),
      mend: z.string().nullable(),
    }),
  ),
});

const trialReport = z.object({
  version: z.string(),
  carrier: z.enum(['telnyx', 'simulated']),
  started_at: time,
  assumptions: z.array(
    z.object({
      assumption: z.string(),
      result: z.enum(VERDICTS).describe('`noted` is for a point that Ringtrue copes with either way'),
      saw: z.string(),
      means: z.string().nullable().describe('What follows from one that broke, and what to do'),
    }),
  ),
  timeline: z.array(
    z.object({
      secs: z.number().describe('Since the start'),
      from: z.enum(['ringtrue', 'webhook', 'delivery_log']),
      what: z.string(),
      detail: z.string(),
      lag_secs: z.number().nullable().describe('How long an event took to arrive'),
      fields: z.array(z.string()).describe("The names in an event's payload"),
    }),
  ),
});

export type Examination = z.infer<typeof examination>;
export type TrialReport = z.infer<typeof trialReport>;

export const doctorRoutes = [
  route({
    method: 'get',
    path: '/doctor',
    summary: 'Check the services, the Telnyx account and the public URL',
    access: 'operator',
    reply: examination,
    handle: async ({ context: { settings, installation } }) => ({
      installation,
      findings: await examine(settings, { installation, running: true }),
    }),
  }),
  route({
    method: 'post',
    path: '/doctor/call',
    summary:
      'Call and text your own phone, and report how Telnyx behaved. The reply takes up to a few minutes',
    access: 'operator',
    body: z.strictObject({
      to: z.string().max(100),
      from: e164.optional().describe('By default, a number on the application that no other tenant owns'),
    }),
    reply: trialReport,
    async handle({ context, body: { to, from } }) {
      const record = await runTrial(context, to, from);
      return {
        version: readManifest().version,
        carrier: isRealTelnyx(context.settings) ? ('telnyx' as const) : ('simulated' as const),
        started_at: new Date(record.startedAt).toISOString(),
        ...findingsOf(record),
      };
    },
  }),
];
