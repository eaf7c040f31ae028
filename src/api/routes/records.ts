import { z } from 'zod';
import {
  dismissAlert,
  listAlerts,
  listRepairs,
  listUnmatchedEvents,
  type Repair,
  type StoredAlert,
  type UnmatchedEvent,
} from '../../operations/records';
import { flag, iso, time } from '../fields';
import { numberedPageQuery, pageOf, pageQuery, sliceOf, toPage } from '../paging';
import { route } from '../route';

export const alertReport = z.object({
  id: z.string(),
  kind: z.string(),
  subject: z.string(),
  message: z.string(),
  raised_at: time,
  cleared_at: time.nullable(),
});

const repairReport = z.object({
  id: z.string(),
  kind: z.string(),
  subject: z.string(),
  call: z.string().nullable(),
  evidence: z.unknown().describe('What showed that it was needed'),
  repaired_at: time,
});

const unmatchedReport = z.object({
  id: z.string(),
  type: z.string(),
  occurred_at: time,
  arrived_at: time,
  recovered: z.boolean(),
  call_control_id: z.string().nullable(),
  body: z.string().describe('The webhook as it came'),
});

export type AlertReport = z.infer<typeof alertReport>;
export type RepairReport = z.infer<typeof repairReport>;
export type UnmatchedReport = z.infer<typeof unmatchedReport>;

export function showAlert({ id, kind, subject, message, raisedAt, clearedAt }: StoredAlert): AlertReport {
  return {
    id: String(id),
    kind,
    subject,
    message,
    raised_at: raisedAt.toISOString(),
    cleared_at: iso(clearedAt),
  };
}

function showRepair({ id, kind, subject, callId, evidence, repairedAt }: Repair): RepairReport {
  return { id: String(id), kind, subject, call: callId, evidence, repaired_at: repairedAt.toISOString() };
}

function showUnmatched(event: UnmatchedEvent): UnmatchedReport {
  return {
    id: event.key,
    type: event.type,
    occurred_at: event.occurredAt.toISOString(),
    arrived_at: event.receivedAt.toISOString(),
    recovered: event.recovered,
    call_control_id: event.controlId,
    body: event.body.toString(),
  };
}

export const recordRoutes = [
  route({
    method: 'get',
    path: '/alerts',
    summary: 'List open alerts, newest first',
    access: 'operator',
    query: z.object({
      ...numberedPageQuery,
      all: flag.default(false).describe('Also those that were cleared'),
    }),
    reply: pageOf(alertReport),
    handle: async ({ context, query }) =>
      toPage(await listAlerts(context.db, query, sliceOf(query)), query.limit, ({ id }) => id, showAlert),
  }),
  route({
    method: 'post',
    path: '/alerts/:id/dismiss',
    summary: 'Dismiss an alert',
    access: 'operator',
    reply: alertReport,
    handle: async ({ context, param }) => showAlert(await dismissAlert(context.db, param('id'))),
  }),
  route({
    method: 'get',
    path: '/repairs',
    summary: 'List what reconciliation has mended, newest first',
    access: 'operator',
    query: z.object({ ...numberedPageQuery, kind: z.string().optional(), call: z.string().optional() }),
    reply: pageOf(repairReport),
    handle: async ({ context, query }) =>
      toPage(await listRepairs(context.db, query, sliceOf(query)), query.limit, ({ id }) => id, showRepair),
  }),
  route({
    method: 'get',
    path: '/events/unmatched',
    summary: 'List call events that belong to no call of ours, newest first',
    access: 'operator',
    query: z.object(pageQuery),
    reply: pageOf(unmatchedReport),
    handle: async ({ context, query }) =>
      toPage(
        await listUnmatchedEvents(context.db, sliceOf(query)),
        query.limit,
        ({ key }) => key,
        showUnmatched,
      ),
  }),
];
