import { choiceOf, meantKeys } from './choice';
import { isMachine } from './detection';
import { answerMachine, awaitLateVerdict, awaitVerdict } from './machine';
import { hangUp, type Move, type Situation } from './moves';
import { talkToPerson, transfer } from './person';
import { playedWhole } from './hearing';
import { ROUNDS } from './script';

/** What to do on a call that has been answered. */
export function converse(situation: Situation, answerSeenAt: number): Move {
  const { facts, script } = situation;
  if (isMachine(facts.detection) && !choiceOf(facts, script)) return answerMachine(situation, answerSeenAt);
  // A key shows a person, and after a message that did not play there is nothing to stay for.
  const mayBeMachine =
    meantKeys(facts, script).length === 0 && ROUNDS.some((round) => playedWhole(facts, script, round));
  return (
    (script.forward ? transfer(situation, script.forward) : undefined) ??
    (facts.commands.message ? undefined : awaitVerdict(situation, answerSeenAt)) ??
    talkToPerson(situation) ??
    (mayBeMachine ? awaitLateVerdict(situation, answerSeenAt) : undefined) ??
    hangUp(situation)
  );
}
