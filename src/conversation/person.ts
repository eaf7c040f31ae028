import type { Action } from '../telnyx/commands';
import { choiceOf, meantKeys } from './choice';
import { playedWhole, precededPerson, wasSkipped } from './hearing';
import { dueAfter, hangUp, type Move, resend, type Situation, waitUntil } from './moves';
import { hasKeys, type KeyAction, type Round, ROUNDS, TRANSFER_RING_SECS } from './script';
import { ask, awaitGatherEnd, say } from './speaking';

/** The talk with a person. Undefined once the message has been said and nothing was chosen. */
export function talkToPerson(situation: Situation): Move | undefined {
  const { facts, script } = situation;
  const choice = choiceOf(facts, script);
  if (choice) return awaitGatherEnd(situation) ?? answerKey(situation, choice.action);

  let speech = script.message;
  let reprompted = false;
  for (const round of ROUNDS) {
    if (wasWasted(situation, round)) continue;
    if (!hasKeys(script)) return say(situation, round, speech);
    if (meantKeys(facts, script).some(({ step }) => step === round)) {
      speech = script.message;
      continue;
    }
    const asking = ask(situation, round, speech);
    if (asking) return asking;
    // If the gather's end is lost, a key may be lost with it, so the person is not asked again.
    if (reprompted || !facts.gathered.includes(round) || facts.speeches[round] === 'failed') break;
    reprompted = true;
    // Someone whose wrong key cut the message short gets the message again.
    speech = (playedWhole(facts, script, round) && script.reprompt) || script.message;
  }
  return undefined;
}

/** A round that they cannot have heard from its start. */
function wasWasted({ facts, script }: Situation, round: Round): boolean {
  return (
    precededPerson(facts, round) ||
    Boolean(facts.commands[`stop_${round}`]) ||
    wasSkipped(facts, script, round)
  );
}

function answerKey(situation: Situation, action: KeyAction): Move {
  return (
    (action.say && say(situation, 'reply', action.say)) ??
    (action.transfer ? (transfer(situation, action.transfer) ?? apologise(situation)) : hangUp(situation))
  );
}

function apologise(situation: Situation): Move {
  const { transferFailed } = situation.script;
  return (transferFailed && say(situation, 'transfer_failed', transferFailed)) ?? hangUp(situation);
}

/** Puts the call through, and sees it to its end. Undefined if nobody picks up. */
export function transfer(situation: Situation, to: string): Move | undefined {
  const { facts, script, callerId } = situation;
  const leg = facts.transfer;
  const action: Action = {
    do: 'transfer',
    to,
    from: callerId,
    ringSecs: TRANSFER_RING_SECS,
    timeLimitSecs: script.timeLimitSecs,
  };
  const send: Move = { do: 'send', step: 'transfer', action };
  const sent = facts.commands.transfer;
  if (!sent) return send;
  if (leg.placed === 'no') return resend(situation, sent, send);
  if (leg.ended) return leg.answered ? hangUp(situation) : undefined;
  if (leg.answered) return { do: 'wait', for: 'the conversation to end', until: Infinity };

  const ringsUntil = dueAfter(situation, sent, TRANSFER_RING_SECS) + situation.timing.requestMs;
  // Past that, either they are talking and the event is lost, or the person is waiting for nothing.
  const askAt = Math.max(ringsUntil, (leg.findings.inquired?.foundAt ?? 0) + situation.timing.probeMs);
  return (
    (leg.placed === 'maybe' ? resend(situation, sent, send) : undefined) ??
    waitUntil(situation, askAt, 'the transfer to be picked up') ?? { do: 'inquire', leg: 'transfer' }
  );
}
