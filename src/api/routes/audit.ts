import { z } from 'zod';
import { audit } from '../../operations/audit/audit';
import { route } from '../route';

const auditReport = z.object({
  holds: z.boolean(),
  breaches: z.array(z.object({ promise: z.int(), rule: z.string(), row: z.string(), detail: z.string() })),
});
export type AuditReport = z.infer<typeof auditReport>;

export const auditRoutes = [
  route({
    method: 'get',
    path: '/audit',
    summary: 'Check the promises on the stored data',
    access: 'operator',
    long: true,
    reply: auditReport,
    async handle({ context, progress }) {
      const breaches = await audit(context.db, progress);
      return { holds: breaches.length === 0, breaches };
    },
  }),
];
