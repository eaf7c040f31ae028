import type { Timing } from '../platform/timing';
import type { LegName } from '../telnyx/client-state';
import type { Action } from '../telnyx/commands';
import { type Facts, mayHaveRun } from './facts';
import type { Command } from './log';
import type { Script } from './script';
import type { Step } from './step-names';
import { nameOfStep } from './story';

/** What a call does next. */
export type Move =
  | { do: 'dial' }
  | { do: 'send'; step: Step; action: Action }
  | { do: 'wait'; for: string; until: number }
  | { do: 'inquire'; leg: LegName }
  | { do: 'presume_ended'; leg: LegName }
  | { do: 'settle' };

export interface Situation {
  facts: Facts;
  script: Script;
  callerId: string;
  timing: Timing;
  now: number;
}

/** When a command of unknown fate is sent again, as parts of the resend window: 1, 3, 7, 15 and 25 s of its 30. */
const RESENDS_AT = [1, 3, 7, 15, 25].map((secs) => secs / 30);
/** The pauses after a refusal that will pass, in units of the resend pause. Someone is waiting in silence. */
const PAUSES_AFTER_REFUSAL = [0.25, 0.5, 1, 2, 4];
const PROMPT_HANGUPS = 3;

export const PASSING_REFUSALS: readonly Command['result'][] = ['rate_limited', 'not_answered'];

/** A wait, or undefined once its deadline has passed, so that `??` supplies the default. */
export function waitUntil({ now }: Situation, until: number, what: string): Move | undefined {
  return now < until ? { do: 'wait', for: what, until } : undefined;
}

/** When the carrier should be done with something that takes `secs` from this command. */
export function dueAfter({ timing }: Situation, command: Command, secs: number): number {
  return command.lastSentAt + secs * timing.carrierSecondMs + timing.marginMs;
}

/** Sends `again` if the command was refused for a passing reason, or while its fate is unknown. */
export function resend(situation: Situation, command: Command, again: Move): Move | undefined {
  const dueAt = resendAt(situation, command);
  return dueAt === undefined
    ? undefined
    : (waitUntil(situation, dueAt, `the time to resend ${nameOfStep(command.step)}`) ?? again);
}

function resendAt({ timing, now }: Situation, command: Command): number | undefined {
  const { step, sends, result, firstSentAt, lastSentAt, refusedSends = 0 } = command;
  const willPass = PASSING_REFUSALS.includes(result);
  if (!mayHaveRun(command)) {
    // A refused dial gives its channel back, and is admitted again.
    const pause = willPass && step !== 'dial' ? PAUSES_AFTER_REFUSAL[sends - 1] : undefined;
    return pause && lastSentAt + pause * timing.resendPauseMs;
  }
  const part = RESENDS_AT[sends - refusedSends - 1];
  if (!part || !(result === null || result === 'unsure' || willPass)) return undefined;
  const dueAt = Math.max(firstSentAt + part * timing.resendWindowMs, lastSentAt + timing.resendPauseMs);
  // Only within the window is Telnyx sure to know it for a repeat.
  return Math.max(now, dueAt) < firstSentAt + timing.resendWindowMs ? dueAt : undefined;
}

/** Repeats the hangup until the leg is seen to end: on one that has, Telnyx's refusal is the proof. */
export function hangUp(situation: Situation, step: 'hangup' | 'hangup_transfer' = 'hangup'): Move {
  const { facts, timing } = situation;
  const sent = facts.commands[step];
  const pauseMs =
    sent?.result === 'accepted' || (sent?.sends ?? 0) >= PROMPT_HANGUPS
      ? timing.inquiryMs
      : timing.resendPauseMs;
  return (
    (sent && waitUntil(situation, sent.lastSentAt + pauseMs, 'the hangup')) ?? {
      do: 'send',
      step,
      action: { do: 'hangup' },
    }
  );
}
