import { CALL_OUTCOMES, type CallOutcome } from '../conversation/outcomes';
import type { Definition } from './definition';
import { durationMs } from '../platform/durations';

export interface Attempt {
  placed: boolean;
  outcome: CallOutcome;
  reason: string | null;
  settledAt: Date;
  provisionalUntil: Date | null;
}

export interface Standing {
  /** When to call again; null if the contact is done. */
  dueAt: Date | null;
  /** Null while nothing has been tried. */
  outcome: CallOutcome | null;
  reason: string | null;
}

/** Where a contact stands after these attempts, oldest first. One cap covers all outcomes. */
export function standingAfter(attempts: Attempt[], { max_attempts, after }: Definition['retry']): Standing {
  const waits: Partial<Record<CallOutcome, string>> = after;
  const counted = attempts.filter(({ placed, outcome }) => placed || outcome !== 'cancelled');
  const [conclusive] = counted
    .filter(({ placed, outcome }) => !placed || !waits[outcome])
    .sort((a, b) => CALL_OUTCOMES.indexOf(a.outcome) - CALL_OUTCOMES.indexOf(b.outcome));
  const last = conclusive ?? counted.at(-1);
  if (!last) return { dueAt: attempts.at(-1)?.settledAt ?? new Date(0), outcome: null, reason: null };

  const { outcome, reason } = last;
  const wait = waits[outcome];
  if (conclusive || !wait || counted.length >= max_attempts) return { dueAt: null, outcome, reason };
  // An event that is still missing might show that the contact was reached.
  return {
    dueAt: new Date(
      Math.max(last.settledAt.getTime() + durationMs(wait), last.provisionalUntil?.getTime() ?? 0),
    ),
    outcome,
    reason,
  };
}
