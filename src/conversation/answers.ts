import { type Answer, answerTo, type Graph, type Node } from './graph';
import { besideVisit, readVisit } from './step-names';
import { answerOf, type Course, recordingIn } from './trail';

/** An answer, as the call's result has it. */
export interface GivenAnswer extends Answer {
  /** Its `value` is the step that recorded it. */
  spoken: boolean;
  /** Few enough values are possible for a count of each to mean something. */
  counted: boolean;
}

const MOST_COUNTED_VALUES = 200;

function isCounted(node: Node): boolean {
  if (node.do !== 'digits') return node.do !== 'record';
  const { length, range } = node;
  return Math.min(10 ** length.max, range ? range.max - range.min : Infinity) <= MOST_COUNTED_VALUES;
}

/** The call's own answers, in order. Someone who comes back to a question replaces their answer to it. */
export function answersOf(course: Course): GivenAnswer[] {
  const given = course.trail.flatMap((stay) => {
    const answer = answerOf(course, stay);
    return answer ? { ...answer, spoken: stay.node.do === 'record', counted: isCounted(stay.node) } : [];
  });
  return [...new Map(given.map((answer) => [answer.question, answer])).values()];
}

/** What the first key that records anything records. A call that goes on from an earlier one counts that one's too. */
export function firstRecordOf({ nodes, carried = [] }: Graph, own: Answer[]): string | null {
  if (own.length === 0) return null;
  const all = [...carried, ...own];
  const [record = null] = all.flatMap(({ question }) => {
    const node = nodes.find(({ do: kind, step = '' }) => kind === 'ask' && step === question);
    return (node?.do === 'ask' && node.keys[answerTo(all, question)?.key ?? '']?.record) || [];
  });
  return record;
}

/** How long each recording is known to have run. */
export function recordedSecs(course: Course): number[] {
  const { commands, entries, main } = course.facts;
  return course.trail.flatMap((stay) => {
    const step = stay.node.do === 'record' && recordingIn(course, stay);
    const sent = step ? commands[step] : undefined;
    if (stay.node.do !== 'record' || sent?.result !== 'accepted') return [];
    const { id, number } = readVisit(sent.step) ?? {};
    const listening = besideVisit(`${id}_${number}`, 'listen');
    const from = commands[listening]?.firstSentAt ?? Infinity;
    const to = entries.find((entry) => entry.step === listening)?.at ?? main.endedAt ?? from;
    return Math.min(stay.node.secs, Math.max(1, Math.floor((to - from) / 1000) || 0));
  });
}
