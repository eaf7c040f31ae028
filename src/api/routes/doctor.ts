import { z } from 'zod';
import { examine } from '../../operations/doctor/examine';
import { RESULTS } from '../../operations/doctor/findings';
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

export type Examination = z.infer<typeof examination>;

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
];
