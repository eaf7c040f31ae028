import type { Facts } from '../conversation/facts';
import type { CallLog } from '../conversation/log';
import type { Move, Situation } from '../conversation/moves';
import { nextMove } from '../conversation/next-move';
import { isSpeech } from '../conversation/step-names';
import { nameOfStep } from '../conversation/story';

export const CALL_STATES = [
  'queued',
  'dialing',
  'ringing',
  'answered',
  'speaking',
  'transferring',
  'transferred',
  'hanging_up',
  'ending',
] as const;
export type CallState = (typeof CALL_STATES)[number];

/** Where a live call stands. Times are milliseconds since the epoch. */
export interface Progress {
  state: CallState;
  since: number;
  /** What it waits for, or which move of ours is due. */
  waitingFor: string;
  /** When the wait runs out. In the past if a move is due. */
  until: number;
  /** Why it is stuck, if it is. */
  stuck: string | null;
}

/** A worker makes a move within milliseconds, or within one request to the carrier. */
const OVERDUE_MS = 5000;

export function progressOf(situation: Situation, log: CallLog, admittedAt: number): Progress {
  const changedAt = Math.max(
    admittedAt,
    ...log.events.map(({ seenAt }) => seenAt),
    ...log.commands.map(({ lastSentAt }) => lastSentAt),
    ...log.findings.map(({ foundAt }) => foundAt),
  );
  const { move, until } = pendingMove(situation, changedAt);
  const [state, since] = stateOf(situation.facts, admittedAt, changedAt);
  const waitingFor = move.do === 'wait' ? move.for : `a worker to ${taskOf(move)}`;
  const secsSince = (time: number): number => Math.round((situation.now - time) / 1000);

  let stuck: string | null = null;
  if (situation.now - until > OVERDUE_MS) {
    stuck = `It has waited ${secsSince(until)} s for ${waitingFor}. Check that a worker and Temporal are up.`;
  } else if (state === 'hanging_up' && situation.now - since > 2 * situation.timing.marginMs) {
    stuck = `It was told to hang up ${secsSince(since)} s ago, and the carrier has not shown its end.`;
  }
  return { state, since, waitingFor, until, stuck };
}

/** Lets the waits run out one by one from the log's last change, which gives the time at which a move fell due. */
function pendingMove(situation: Situation, from: number): { move: Move; until: number } {
  const move = nextMove({ ...situation, now: from });
  if (move.do !== 'wait') return { move, until: from };
  return move.until > situation.now ? { move, until: move.until } : pendingMove(situation, move.until);
}

function taskOf(move: Move): string {
  switch (move.do) {
    case 'send':
      return `send ${nameOfStep(move.step)}`;
    case 'inquire':
      return 'ask the carrier about it';
    case 'presume_ended':
      return 'close it';
    default:
      return `${move.do} it`;
  }
}

function stateOf(
  { main, transfer, commands, steps }: Facts,
  admittedAt: number,
  changedAt: number,
): [CallState, since: number] {
  if (commands.hangup_transfer && !transfer.ended)
    return ['hanging_up', commands.hangup_transfer.firstSentAt];
  if (main.ended) return ['ending', main.hangup?.seenAt ?? changedAt];
  const toldAt = main.findings.stopped?.foundAt ?? commands.hangup?.firstSentAt;
  if (toldAt) return ['hanging_up', toldAt];
  if (commands.transfer && transfer.placed !== 'no' && !transfer.ended) {
    return transfer.answerSeenAt
      ? ['transferred', transfer.answerSeenAt]
      : ['transferring', commands.transfer.firstSentAt];
  }
  const spokenAt = steps.filter(isSpeech).flatMap((step) => commands[step]?.firstSentAt ?? []);
  if (spokenAt.length > 0) return ['speaking', Math.min(...spokenAt)];
  if (main.answerSeenAt) return ['answered', main.answerSeenAt];
  if (!commands.dial) return ['queued', admittedAt];
  return [main.controlId ? 'ringing' : 'dialing', commands.dial.firstSentAt];
}
