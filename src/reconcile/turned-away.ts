import { type Breaker, resetBreaker, tripBreaker } from '../calls/circuit-breaker';
import { type RecentDial, timesTurnedAway } from '../calls/recent-dials';
import { recordFinding } from '../calls/store';
import { requestReviewsOfHeld } from '../campaigns/reviews';
import type { Context } from '../context';
import { settleCall } from '../scheduler/settle';

// SIP 403 is how a far end refuses a call, and may also be how Telnyx refuses our account or a caller id.

/** Only when this many different numbers in a row fail alike is the fault not theirs. */
const MANY_NUMBERS = 10;
/** A list whose every number does refuse us would otherwise never end. */
const MOST_FORGIVEN = 5;

export interface Streak {
  /** Latest first. */
  dials: RecentDial[];
  /** No dial of its caller id has got through since. */
  unbroken: boolean;
}

/** The runs of 403s, from one caller id each, that are too long to be the far ends' doing. `dials` are latest first. */
export function streaksIn(dials: RecentDial[]): Streak[] {
  const streaks: Streak[] = [];
  const current = new Map<string, Streak>();
  for (const dial of dials) {
    if (dial.fate === 'got_through') current.set(dial.callerId, { dials: [], unbroken: false });
    if (dial.fate !== 'forbidden') continue;
    const streak = current.get(dial.callerId) ?? { dials: [], unbroken: true };
    current.set(dial.callerId, streak);
    if (streak.dials.push(dial) === 1) streaks.push(streak);
  }
  return streaks.filter((streak) => new Set(streak.dials.map(({ phone }) => phone)).size >= MANY_NUMBERS);
}

/** Holds back each caller id whose dials are all turned away, and gives back the attempts that this cost. */
export async function checkTurnedAway(
  context: Context,
  dials: RecentDial[],
  breakers: Breaker[],
): Promise<void> {
  const held = breakers.filter(({ cause }) => cause === 'turned_away');
  const blameless = new Set<RecentDial>();
  for (const streak of streaksIn(dials)) {
    const [latest] = streak.dials;
    if (latest && streak.unbroken && !held.some(({ subject }) => subject === latest.callerId))
      await tripBreaker(context, 'turned_away', { ...latest, error: 'SIP 403' });
    for (const dial of streak.dials) blameless.add(dial);
  }

  for (const breaker of held) {
    // Other caller ids' dials may have pushed the streak out of sight, so its probes are judged by themselves.
    const probes = dials.filter(
      ({ callerId, dialedAt }) => callerId === breaker.subject && dialedAt > breaker.trippedAt,
    );
    for (const probe of probes) if (probe.fate === 'forbidden') blameless.add(probe);
    const latest = probes.find(({ fate }) => fate === 'got_through' || fate === 'forbidden');
    if (latest?.fate !== 'got_through') continue;
    await resetBreaker(context, breaker);
    await requestReviewsOfHeld(context.db, breaker.cause);
  }

  for (const { id, phone, placed } of blameless) {
    if (!placed || (await timesTurnedAway(context.db, phone)) >= MOST_FORGIVEN) continue;
    await recordFinding(context.db, id, { kind: 'turned_away', leg: 'main' });
    await settleCall(context, id);
  }
}
