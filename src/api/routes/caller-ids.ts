import { z } from 'zod';
import {
  type CallerIdHealth,
  HEALTH_CALLS,
  HEALTH_DAYS,
  readCallerIdHealth,
} from '../../calls/caller-id-health';
import { tenantField, time } from '../fields';
import { pageOf, pageQuery, toPage } from '../paging';
import { route, tenantFilter } from '../route';

export const callerIdReport = z.object({
  caller_id: z.string(),
  tenant: z.string(),
  calls: z.int().describe(`Its last ${HEALTH_CALLS} calls to working numbers, within ${HEALTH_DAYS} days`),
  answer_rate: z.number().describe('The share of them that a person or a machine answered, from 0 to 1'),
  blocked_share: z.number().describe('The share that the far end or a carrier turned down'),
  last_called_at: time,
  warning: z.string().nullable().describe("Set if it does far worse than the tenant's other caller ids"),
});

export type CallerIdReport = z.infer<typeof callerIdReport>;

export function showCallerId(health: CallerIdHealth): CallerIdReport {
  const { callerId, tenantId, calls, answered, blocked, lastCalledAt, warning } = health;
  return {
    caller_id: callerId,
    tenant: tenantId,
    calls,
    answer_rate: answered / calls,
    blocked_share: blocked / calls,
    last_called_at: lastCalledAt.toISOString(),
    warning,
  };
}

export const callerIdRoutes = [
  route({
    method: 'get',
    path: '/caller-ids',
    summary: 'List the caller ids in use, with how many of their calls are answered and blocked',
    access: 'tenant',
    query: z.object({ tenant: tenantField, ...pageQuery }),
    reply: pageOf(callerIdReport),
    async handle({ context, key, query }) {
      const all = await readCallerIdHealth(context.db, tenantFilter(key, query.tenant));
      const rest = all.filter(({ callerId }) => callerId > (query.cursor ?? ''));
      return toPage(rest, query.limit, ({ callerId }) => callerId, showCallerId);
    },
  }),
];
