import { CALL_OUTCOMES, type CallOutcome } from '../conversation/outcomes';
import { durationMs } from '../platform/durations';
import type { Channel, Step } from './steps';

/** One try at a contact: a call or a text. */
export interface Attempt {
  step: number;
  channel: Channel;
  live: boolean;
  /** False only if no phone can have rung or got a text. */
  placed: boolean;
  /** Someone had it hung up, or withdrawn before its dial. */
  stopped: boolean;
  outcome: CallOutcome;
  reason: string | null;
  settledAt: Date;
  /** Until then, a missing event may still change its outcome. */
  provisionalUntil: Date | null;
}

export type Progress =
  /** An attempt is under way, and its own end will decide. */
  | { state: 'busy' }
  | {
      state: 'later';
      step: number;
      channel: Channel;
      dueAt: Date;
      outcome: CallOutcome | null;
      reason: string | null;
    }
  | { state: 'done'; outcome: CallOutcome | null; reason: string | null };

/** A dial that rang nobody uses a contact up only if its number was at fault, or if someone stopped it. */
const counts = ({ placed, outcome, stopped }: Attempt): boolean =>
  placed || stopped || outcome === 'invalid_number';

type CallStep = Extract<Step, { do: 'call' }>;

const waitAfter = ({ outcome, stopped }: Attempt, { retry }: CallStep): string | undefined =>
  stopped ? undefined : (retry.after as Partial<Record<CallOutcome, string>>)[outcome];

/** The call that speaks for the others: the most conclusive of those that earn no retry, or else the latest. */
function tellingCall(calls: Attempt[], step: CallStep): Attempt | undefined {
  const [conclusive] = calls
    .filter((call) => !waitAfter(call, step))
    .sort((a, b) => CALL_OUTCOMES.indexOf(a.outcome) - CALL_OUTCOMES.indexOf(b.outcome));
  return conclusive ?? calls.at(-1);
}

/**
 * Where a contact stands after these attempts, oldest first. Steps before `firstOpen` can no longer be taken, as when
 * a retry would come after the campaign's end.
 */
export function nextStep(steps: Step[], attempts: Attempt[], firstOpen = 0): Progress {
  if (attempts.some(({ live }) => live)) return { state: 'busy' };
  const counted = attempts.filter(counts);
  const endedAt = attempts.at(-1)?.settledAt.getTime() ?? 0;
  // An event that is still missing might show that the contact was reached.
  const knownAt = Math.max(
    endedAt,
    ...counted.map(({ provisionalUntil }) => provisionalUntil?.getTime() ?? 0),
  );
  const reached = Math.max(firstOpen, ...counted.map(({ step }) => step));
  let told: Attempt | undefined;

  for (const [index, step] of steps.entries()) {
    const own = counted.filter((attempt) => attempt.step === index);
    if (step.do === 'call') told = tellingCall(own, step) ?? told;
    if (index < reached) continue;

    const dueAt = step.do === 'call' ? callDueAt(step, own) : textDueAt(step, own, told);
    if (dueAt === undefined) continue;
    const { outcome = null, reason = null } = told ?? {};
    return {
      state: 'later',
      step: index,
      channel: step.do,
      dueAt: new Date(Math.max(dueAt, knownAt)),
      outcome,
      reason,
    };
  }
  return { state: 'done', outcome: told?.outcome ?? null, reason: told?.reason ?? null };
}

/** One cap covers all outcomes. */
function callDueAt(step: CallStep, calls: Attempt[]): number | undefined {
  const last = tellingCall(calls, step);
  if (!last) return 0;
  const wait = waitAfter(last, step);
  return wait && calls.length < step.retry.max_attempts
    ? last.settledAt.getTime() + durationMs(wait)
    : undefined;
}

function textDueAt(
  step: Extract<Step, { do: 'text' }>,
  texts: Attempt[],
  told: Attempt | undefined,
): number | undefined {
  return texts.length === 0 && told && !told.stopped && step.after.includes(told.outcome) ? 0 : undefined;
}
