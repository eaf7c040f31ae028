import type { Timing } from '../platform/timing';
import type { LegName } from '../telnyx/client-state';
import type { Action } from '../telnyx/commands';
import type { Facts } from './facts';
import type { Command } from './log';
import type { Script, Step } from './script';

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

const MAX_SENDS = 3;

/** A wait, or undefined once its deadline has passed, so that `??` supplies the default. */
export function waitUntil({ now }: Situation, until: number, what: string): Move | undefined {
  return now < until ? { do: 'wait', for: what, until } : undefined;
}

/** When the carrier should be done with something that takes `secs` from this command. */
export function dueAfter({ timing }: Situation, command: Command, secs: number): number {
  return command.lastSentAt + secs * timing.carrierSecondMs + timing.marginMs;
}

/** Sends `again` while Telnyx is sure to recognise it as a repeat of a send whose fate is unknown. */
export function resend(situation: Situation, command: Command, again: Move): Move | undefined {
  const { timing, now } = situation;
  const throttled = command.result === 'rate_limited' && command.step !== 'dial';
  const mayBeUnsent = command.result === null || command.result === 'unsure' || throttled;
  const dueAt = command.lastSentAt + timing.resendPauseMs * command.sends;
  if (
    !mayBeUnsent ||
    command.sends >= MAX_SENDS ||
    Math.max(now, dueAt) >= command.firstSentAt + timing.resendWindowMs
  )
    return undefined;
  return waitUntil(situation, dueAt, `resending ${command.step}`) ?? again;
}

/** Repeats the hangup until the leg is seen to end: on one that has, Telnyx's refusal is the proof. */
export function hangUp(situation: Situation, step: 'hangup' | 'hangup_transfer' = 'hangup'): Move {
  const { facts, timing } = situation;
  const sent = facts.commands[step];
  const pauseMs =
    sent?.result === 'accepted' || (sent?.sends ?? 0) >= MAX_SENDS ? timing.inquiryMs : timing.resendPauseMs;
  return (
    (sent && waitUntil(situation, sent.lastSentAt + pauseMs, 'the hangup')) ?? {
      do: 'send',
      step,
      action: { do: 'hangup' },
    }
  );
}
