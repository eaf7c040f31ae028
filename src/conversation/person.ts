import type { Action } from '../telnyx/commands';
import { mayHaveRun } from './facts';
import {
  filled,
  follow,
  type Gather,
  isQuestion,
  MOST_RETURNS,
  nextVisitTo,
  type Node,
  nodeNamed,
  type NodeOf,
  playsOf,
  returnsIn,
  type Target,
} from './graph';
import { dueAfter, hangUp, type Move, resend, type Situation, waitUntil } from './moves';
import { TRANSFER_RING_SECS } from './script';
import { ask, awaitGatherEnd, fallSilent, listen, say, sendOnce } from './speaking';
import { besideVisit, type Step, stopOf } from './step-names';
import { answerIn, answersAfter, type Course, exitOf, type Stay, wasWasted, wordsAt } from './trail';

/** What to do at a node, or where to go now that it is done with. */
type Turn = Move | { leaveFor: Target };

/** The talk with a person, from the last node that the call came to. Undefined once there is nothing left to say. */
export function talkToPerson(situation: Situation, course: Course): Move | undefined {
  const { graph, trail } = course;
  const arrive = (node: Node | undefined, from?: Stay): Stay | undefined =>
    node && { node, visits: [], before: answersAfter(course, from) };
  const path = trail.map(({ node }) => node);
  let stay = trail.at(-1) ?? arrive(follow(graph, graph.entry, answersAfter(course, undefined)));
  if (stay && path.length === 0) path.push(stay.node);
  while (stay) {
    const turn = turnAt(situation, course, stay);
    if ('do' in turn) return turn;
    const answered = isQuestion(stay.node) && (stay.node.do === 'record' || answerIn(course, stay));
    const next =
      follow(graph, turn.leaveFor, answersAfter(course, stay)) ??
      (answered ? nodeNamed(graph, graph.closing) : undefined);
    if (next && path.push(next) && loopsTooOften(course, path)) return undefined;
    stay = arrive(next, stay);
  }
  return undefined;
}

function loopsTooOften({ graph }: Course, path: Node[]): boolean {
  if (new Set(path).size === path.length) return false;
  const returns = returnsIn(graph);
  return (
    path.filter((node, index) => returns.get(node)?.includes(path[index + 1] as Node)).length > MOST_RETURNS
  );
}

function turnAt(situation: Situation, course: Course, stay: Stay): Turn {
  const { node, before } = stay;
  switch (node.do) {
    case 'say': {
      const visit = visitToPlay(course, stay);
      return (visit && say(situation, visit, filled(node.words, before))) || { leaveFor: node.next };
    }
    case 'record':
      return record(situation, course, stay, node);
    case 'transfer': {
      // A call has one leg to transfer to.
      const isFirst = stay.visits.length > 0 || !situation.facts.commands.transfer;
      return (isFirst && transfer(situation, node.to)) || { leaveFor: node.otherwise };
    }
    case 'branch':
      return { leaveFor: node.next };
    default:
      return question(situation, course, stay, node);
  }
}

/** One more than a node needs, for a play that is lost through no fault of the person's. */
function anotherVisit({ facts }: Course, { node, visits }: Stay): Step | undefined {
  return node.visits || visits.length <= playsOf(node)
    ? nextVisitTo(node, (step) => step in facts.commands)
    : undefined;
}

function visitToPlay(course: Course, stay: Stay): Step | undefined {
  const last = stay.visits.at(-1);
  return last && !wasWasted(course, last) ? last : anotherVisit(course, stay);
}

function question(situation: Situation, course: Course, stay: Stay, node: Gather): Turn {
  const { facts } = situation;
  const exit = exitOf(course, stay);
  if (exit !== undefined) return (answerIn(course, stay) && awaitGatherEnd(situation)) ?? { leaveFor: exit };

  const repeats = (visit: Step): boolean =>
    course.responses.some((response) => response.visit === visit && response.key);
  const askAs = (visit: Step): Move | undefined =>
    ask(situation, visit, wordsAt(course, stay, visit) ?? node.words, node);
  const last = stay.visits.at(-1);
  if (last && !wasWasted(course, last) && !repeats(last)) {
    const asking = askAs(last);
    if (asking) return asking;
    // If the gather's end is lost, a key may be lost with it. A call that has nothing else to ask leaves it at that.
    const isLost = course.graph.oneStep && !facts.gathered.includes(last);
    if (isLost || facts.speeches[last] === 'failed' || !mayHaveRun(facts.commands[last]))
      return { leaveFor: node.otherwise };
  }
  const visit = anotherVisit(course, stay);
  return (visit && askAs(visit)) || { leaveFor: node.otherwise };
}

/** No key stops a recording, so a gather beside it waits for one, or for the time to run out. */
function record(situation: Situation, course: Course, stay: Stay, node: NodeOf<'record'>): Turn {
  const { commands, speeches } = situation.facts;
  const visit =
    stay.visits.find((one) => besideVisit(one, 'record') in commands) ?? visitToPlay(course, stay);
  if (!visit) return { leaveFor: node.otherwise };
  const recording = besideVisit(visit, 'record');
  if (!commands[recording]) {
    const prompting = say(situation, visit, filled(node.words, stay.before)) ?? fallSilent(situation);
    if (prompting) return prompting;
    if (speeches[visit] === 'failed' || !mayHaveRun(commands[visit])) return { leaveFor: node.otherwise };
  }
  const starting = sendOnce(situation, recording, { do: 'record', secs: node.secs });
  if (starting || !mayHaveRun(commands[recording])) return starting ?? { leaveFor: node.otherwise };
  return (
    listen(situation, besideVisit(visit, 'listen'), node.secs) ??
    sendOnce(situation, stopOf(recording), { do: 'stop', recording: true }) ?? { leaveFor: node.next }
  );
}

/** Puts the call through, and sees it to its end. Undefined if nobody picks up. */
function transfer(situation: Situation, to: string): Move | undefined {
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
