import type { LegName } from '../telnyx/client-state';
import { converse } from './conversation';
import { isOver, mayHaveRun } from './facts';
import type { Command } from './log';
import { dueAfter, hangUp, type Move, resend, type Situation, waitUntil } from './moves';
import { TRANSFER_RING_SECS } from './script';

const ANSWER: Move = { do: 'send', step: 'answer', action: { do: 'answer' } };

/** The next command or deadline of a call. Every wait ends, and every ending has a default. */
export function nextMove(situation: Situation): Move {
  const { facts, script, timing } = situation;
  const { main, commands } = facts;
  const opening = commands.dial ?? commands.answer;
  if (isOver(facts)) return { do: 'settle' };
  if (!opening) return script.inbound ? ANSWER : { do: 'dial' };
  if (main.ended) return endTransferLeg(situation);
  if (situation.now >= canBeUpUntil(situation, 'main')) return { do: 'presume_ended', leg: 'main' };
  if (!main.controlId) return findDial(situation, opening);
  if (main.findings.stopped || commands.hangup) return hangUp(situation);
  const answerSeenAt = main.answerSeenAt ?? presumedAnswer(situation);
  if (answerSeenAt === null) return (script.inbound ? pickUp : ring)(situation, opening);

  const endBy = answerSeenAt + script.timeLimitSecs * timing.carrierSecondMs;
  if (situation.now >= endBy) return hangUp(situation);
  const move = converse(situation, answerSeenAt);
  return move.do === 'wait' ? { ...move, until: Math.min(move.until, endBy) } : move;
}

/** After this, a leg that nobody answered has stopped ringing. */
export function canRingUntil(situation: Situation, leg: LegName): number {
  const { facts, script, timing } = situation;
  const [origin, ringSecs] =
    leg === 'main'
      ? [facts.commands.dial ?? facts.commands.answer, script.ringSecs]
      : [facts.commands.transfer, TRANSFER_RING_SECS];
  if (!origin) return Infinity;
  return dueAfter(situation, origin, ringSecs) + (origin.result === 'accepted' ? 0 : timing.requestMs);
}

/** The last resort: by now the carrier's own time limit has ended the leg. */
function canBeUpUntil(situation: Situation, leg: LegName): number {
  return canRingUntil(situation, leg) + situation.script.timeLimitSecs * situation.timing.carrierSecondMs;
}

function ring(situation: Situation, dial: Command): Move {
  const until = dueAfter(situation, dial, situation.script.ringSecs);
  const asked = (situation.facts.main.findings.inquired?.foundAt ?? 0) >= until;
  return (
    waitUntil(situation, until, 'an answer') ?? (asked ? hangUp(situation) : { do: 'inquire', leg: 'main' })
  );
}

function pickUp(situation: Situation, answer: Command): Move {
  return (
    resend(situation, answer, ANSWER) ??
    (mayHaveRun(answer)
      ? waitUntil(situation, answer.lastSentAt + situation.timing.verdictMs, 'the answer')
      : undefined) ??
    hangUp(situation)
  );
}

/** A caller is not left in silence because the event of our own answer is lost. */
function presumedAnswer({ facts: { commands }, timing, now }: Situation): number | null {
  const { answer } = commands;
  return answer?.result === 'accepted' && now >= answer.lastSentAt + timing.verdictMs
    ? answer.lastSentAt
    : null;
}

/** The dial may or may not have placed a call. It keeps its channel until we know. */
function findDial(situation: Situation, dial: Command): Move {
  const { withdrawn, stopped } = situation.facts.main.findings;
  return (
    (withdrawn || stopped ? undefined : resend(situation, dial, { do: 'dial' })) ??
    lookFor(situation, 'main', dial)
  );
}

function lookFor(situation: Situation, leg: LegName, origin: Command): Move {
  const askedAt = situation.facts[leg].findings.inquired?.foundAt ?? origin.lastSentAt;
  return (
    waitUntil(situation, askedAt + situation.timing.inquiryMs, 'a sign of the call') ?? { do: 'inquire', leg }
  );
}

function endTransferLeg(situation: Situation): Move {
  const { transfer, commands } = situation.facts;
  if (!commands.transfer || situation.now >= canBeUpUntil(situation, 'transfer'))
    return { do: 'presume_ended', leg: 'transfer' };
  return transfer.controlId
    ? hangUp(situation, 'hangup_transfer')
    : lookFor(situation, 'transfer', commands.transfer);
}
