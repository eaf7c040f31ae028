import { takeCallback } from '../calls/callbacks';
import { settleCall } from '../calls/settle';
import { tellCall } from '../calls/workflow-control';
import type { Context } from '../context';
import { applyReports } from '../messages/delivery';
import { wakeInboxes } from '../messages/waking';
import { rows } from '../platform/db';
import type { Meaning } from '../telnyx/events';
import type { StoredEvent } from './store';

/** Only these can change a call's next command. The rest are in its log when it settles. */
const WAKING = new Set<Meaning['kind']>([
  'answered',
  'verdict',
  'greeting_ended',
  'speech_ended',
  'key',
  'gather_ended',
  'hangup',
]);

/** Makes stored events take effect, and takes those that did out of the outbox. Safe to run twice. */
export async function forwardEvents(context: Context, events: StoredEvent[]): Promise<void> {
  const inboxes = events.flatMap(({ inbox }) => inbox ?? []);
  const ofCalls = events.filter(({ meaning }) => meaning.kind !== 'text' && meaning.kind !== 'text_report');
  const results = await Promise.allSettled([
    forwardToCalls(context, ofCalls),
    forwardReports(context, events),
    wakeInboxes(context, inboxes),
  ]);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

async function forwardReports(context: Context, events: StoredEvent[]): Promise<void> {
  const reports = events.flatMap(({ key, meaning }) =>
    meaning.kind === 'text_report' ? { ...meaning, key } : [],
  );
  if (reports.length === 0) return;
  const applied = await applyReports(context.db, reports);
  await leaveOutbox(context, applied);
}

async function leaveOutbox({ db }: Context, done: { key: string }[]): Promise<void> {
  await rows(db, 'DELETE FROM event_outbox WHERE key = ANY ($1)', [done.map(({ key }) => key)]);
}

async function forwardToCalls(context: Context, events: StoredEvent[]): Promise<void> {
  if (events.length === 0) return;
  for (const event of events) if (event.meaning.kind === 'incoming') await takeCallback(context, event);

  const byCall = new Map<string | null, StoredEvent[]>();
  for (const event of events) byCall.set(event.callId, [...(byCall.get(event.callId) ?? []), event]);

  // The lock waits for a settlement in progress, which may have read the log before these events were in it.
  const calls = await rows<{ id: string; live: boolean }>(
    context.db,
    'SELECT id, settled_at IS NULL AS live FROM calls WHERE id = ANY ($1) FOR KEY SHARE',
    [[...byCall.keys()]],
  );
  const failed = new Set<string | null>();
  const errors: unknown[] = [];
  await Promise.all(
    calls.map(({ id, live }) =>
      (live ? wake : foldIn)(context, id, byCall.get(id) ?? []).catch((error: unknown) => {
        failed.add(id);
        errors.push(error);
      }),
    ),
  );
  await leaveOutbox(
    context,
    events.filter(({ callId }) => !failed.has(callId)),
  );
  if (errors.length > 0) throw errors[0];
}

/** One signal is enough for several events, and none is needed by a workflow that is not running: each reads the whole log. */
async function wake(context: Context, callId: string, events: StoredEvent[]): Promise<void> {
  const last = events.findLast(({ meaning }) => WAKING.has(meaning.kind));
  if (last) await tellCall(context, callId, { id: last.key, type: last.type });
}

async function foldIn(context: Context, callId: string, events: StoredEvent[]): Promise<void> {
  await settleCall(context, callId);
  context.metrics.lateEvents.inc(events.filter(({ meaning }) => meaning.kind !== 'cost').length);
}
