import type { Command, Finding, FindingKind } from '../conversation/log';
import { loadCall } from '../calls/store';
import { type Db, rows } from '../platform/db';
import { formatUsd, type Micros } from '../platform/money';
import type { RepairKind } from '../reconcile/repairs';
import { digitsOf, HIDDEN } from '../telnyx/call-events';
import type { LegName } from '../telnyx/client-state';
import type { Meaning } from '../telnyx/events';
import type { CallView } from './calls';

export const SOURCES = ['call', 'command', 'event', 'finding', 'repair', 'ledger', 'deadline'] as const;

export interface Entry {
  at: Date;
  source: (typeof SOURCES)[number];
  name: string;
  detail: string | null;
  leg?: LegName | null;
  /** For an event: how it reached us. */
  delivery?: { eventId: string; arrivedAt: Date; repeats: number; late: boolean; recovered: boolean };
  /** For a ledger entry: what it did to the balance. */
  amount?: Micros;
  /** It shows what the carrier charges or how the installation is run, which is not a tenant's business. */
  internal?: boolean;
}

/** An event that took longer than this to arrive is late. */
export const LATE_MS = 5000;

const FINDINGS: Record<FindingKind, string> = {
  listed: 'The carrier lists it as active',
  ended: "The carrier's status shows its end",
  absent: 'It was never seen, can no longer be ringing, and is not listed',
  no_trace: "The carrier's records hold no trace of it",
  unprovable: 'It cannot be known whether the phone rang',
  turned_away: 'It was turned away like many others, so the attempt was given back',
  presumed_ended: 'Nothing showed its end, but it can no longer be up',
  inquired: 'We asked the carrier about it',
  withdrawn: 'It may no longer be dialed',
  stopped: 'It was told to hang up',
};

/** The kinds of repair that are made to a call. */
const REPAIRS: Partial<Record<RepairKind, string>> = {
  orphan: 'It had ended at the carrier with no hangup webhook',
  ghost: 'It was up at the carrier but no longer tracked, and was hung up',
  lost_event: "A webhook that never came was read from the carrier's delivery log",
  redis_stale: 'It was taken out of the live calls in Redis',
  redis_missing: 'It was put back among the live calls in Redis',
  stray_hold: 'Funds that were still held for it were released',
  call_restarted: 'Its workflow was not running, and was started again',
  call_terminated: 'Its workflow was terminated, so a new one ends it',
};

/** Everything that is known of a call, in the order in which it happened. */
export async function timelineOf(db: Db, call: CallView): Promise<Entry[]> {
  const [{ log }, ...stored] = await Promise.all([
    loadCall(db, call.id),
    eventsOf(db, call),
    repairsOf(db, call.id),
    postingsOf(db, call.id),
  ]);
  const { progress } = call;
  const past = [
    ...milestonesOf(call),
    ...log.commands.map(commandEntry),
    ...log.findings.map(findingEntry),
    ...stored.flat(),
  ].sort((a, b) => a.at.getTime() - b.at.getTime());
  if (!progress) return past;
  const name = `Waiting for ${progress.waitingFor}`;
  return [...past, { at: new Date(progress.until), source: 'deadline', name, detail: progress.stuck }];
}

function milestonesOf({ admittedAt, settledAt, hold, outcome, reason }: CallView): Entry[] {
  const detail = `It took a channel, with USD ${formatUsd(hold)} held`;
  const admitted: Entry = { at: admittedAt, source: 'call', name: 'admitted', detail };
  if (!settledAt) return [admitted];
  const result = [outcome, reason].filter(Boolean).join(': ');
  return [admitted, { at: settledAt, source: 'call', name: 'settled', detail: result }];
}

function commandEntry({ step, sends, firstSentAt, lastSentAt, result, error }: Command): Entry {
  const reply = [result ?? 'no reply recorded', error].filter(Boolean).join(': ');
  const resent = `; sent ${sends} times over ${((lastSentAt - firstSentAt) / 1000).toFixed(1)} s`;
  return {
    at: new Date(firstSentAt),
    source: 'command',
    name: step,
    detail: reply + (sends > 1 ? resent : ''),
  };
}

function findingEntry({ kind, leg, foundAt, detail }: Finding): Entry {
  const text = [FINDINGS[kind], kind !== 'listed' && detail].filter(Boolean).join(': ');
  return { at: new Date(foundAt), source: 'finding', name: kind, detail: text, leg };
}

function describeEvent(meaning: Meaning): string | null {
  switch (meaning.kind) {
    case 'verdict':
      return meaning.answerer;
    case 'greeting_ended':
      return meaning.by ?? null;
    case 'speech_ended':
      return meaning.end === 'beep' ? 'cut by the beep' : meaning.end;
    case 'key':
      return meaning.digit === HIDDEN ? 'a key that is not kept' : `key ${meaning.digit}`;
    case 'gather_ended':
      if (meaning.matched !== undefined) return meaning.matched ? 'match' : 'mismatch';
      if (digitsOf(meaning) === HIDDEN) return 'keys that are not kept';
      if (digitsOf(meaning)) return `${digitsOf(meaning).length > 1 ? 'keys' : 'key'} ${digitsOf(meaning)}`;
      return meaning.byBeep ? 'cut by the beep' : meaning.timedOut ? 'no key in time' : 'no key';
    case 'hangup':
      return meaning.byCallee ? `${meaning.detail}, from their side` : meaning.detail;
    case 'cost':
      return meaning.amount === null ? null : `USD ${formatUsd(meaning.amount)}`;
    default:
      return null;
  }
}

type EventRow = Pick<Entry, 'at' | 'name' | 'leg'> &
  Omit<NonNullable<Entry['delivery']>, 'late'> & { meaning: Meaning };

async function eventsOf(db: Db, { id, settledAt }: CallView): Promise<Entry[]> {
  const events = await rows<EventRow>(
    db,
    `SELECT occurred_at AS at, type AS name, leg, meaning, event_id AS "eventId", received_at AS "arrivedAt", recovered,
       (SELECT count(*) FROM event_repeats r WHERE r.key = events.key) AS repeats
     FROM events WHERE call_id = $1 ORDER BY occurred_at, received_at`,
    [id],
  );
  return events.map(({ at, name, leg, meaning, ...delivery }) => {
    const internal = meaning.kind === 'cost';
    const afterSettling = !internal && settledAt !== null && delivery.arrivedAt > settledAt;
    const late = afterSettling || delivery.arrivedAt.getTime() - at.getTime() > LATE_MS;
    const detail = describeEvent(meaning);
    return { at, source: 'event', name, detail, leg, delivery: { ...delivery, late }, internal };
  });
}

async function repairsOf(db: Db, callId: string): Promise<Entry[]> {
  const repairs = await rows<{ at: Date; kind: RepairKind; eventType: string | null }>(
    db,
    `SELECT repaired_at AS at, kind, evidence ->> 'type' AS "eventType" FROM repairs WHERE call_id = $1`,
    [callId],
  );
  return repairs.map(({ at, kind, eventType }) => {
    const detail = [REPAIRS[kind], eventType].filter(Boolean).join(': ');
    return { at, source: 'repair', name: kind, detail, internal: true };
  });
}

function postingsOf(db: Db, callId: string): Promise<Entry[]> {
  return rows(
    db,
    `SELECT posted_at AS at, 'ledger' AS source, kind AS name, reason AS detail, amount, account <> 'wallet' AS internal
     FROM ledger_entries WHERE subject = $1 AND kind IN ('call', 'correction', 'write_off') AND account <> 'revenue'`,
    [callId],
  );
}
