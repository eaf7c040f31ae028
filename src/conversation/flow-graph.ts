import { durationMs } from '../platform/durations';
import { type FlowStep, idsOf, questionsOf } from './flow-definition';
import { type Graph, isAmong, isQuestion, type Key, type Node, type Target } from './graph';
import type { KeyDefinition } from './key-action';
import type { Phrases } from './languages';
import { USUAL_TRIES } from './one-step';
import type { Prompt } from './prompts';
import { partOf } from './step-names';
import { columnKey, type Values } from './template';
import type { ByLanguage } from './wording';

// From a flow's steps to its graph, with the words still as they were written.

export type Written = { prompt: ByLanguage<Prompt> } | { phrase: keyof Phrases };

export const END = 'end';

/** A step's conditions on earlier answers, and those on the row's columns. */
export function conditionsOf(
  steps: FlowStep[],
  { id, when = {} }: FlowStep,
): Record<'answers' | 'columns', [string, string[]][]> {
  const questions = questionsOf({ flow: steps }).filter((question) => question !== id);
  const all = Object.entries(when).map(([name, wanted]): [string, string[]] => [columnKey(name), wanted]);
  return {
    answers: all.filter(([name]) => questions.includes(name)),
    columns: all.filter(([name]) => !questions.includes(name)),
  };
}

export const holdFor = (conditions: [string, string[]][], values: Values): boolean =>
  conditions.every(([name, wanted]) => isAmong(values(name), wanted));

export const lengthOf = ({ digits = 1 }: FlowStep): { min: number; max: number } =>
  typeof digits === 'number' ? { min: digits, max: digits } : digits;

/** Given a row, the steps that its columns rule out are passed over. Without one, every `when` is a branch. */
export function writtenGraph(steps: FlowStep[], row?: Values): Graph<Written> {
  const ids = idsOf(steps);
  const nodes: Node<Written>[] = [];
  // Each step begins with a branch, so that a goto needs to know nothing else about it.
  const startOf = (id: string | undefined): Target =>
    id === undefined || id === END ? null : partOf(id, 'when');

  for (const [index, step] of steps.entries()) {
    const id = ids[index] as string;
    const following = startOf(ids[index + 1]);
    const { answers, columns } = conditionsOf(steps, step);
    const runs = !row || holdFor(columns, row);
    const next = runs
      ? addStep(nodes, id, step, step.goto ? startOf(step.goto) : following, startOf)
      : following;
    const when = runs ? [...answers, ...(row ? [] : columns)] : [];
    const otherwise = when.length > 0 ? following : next;
    nodes.push({
      id: partOf(id, 'when'),
      step: id,
      do: 'branch',
      when: Object.fromEntries(when),
      next,
      otherwise,
    });
  }
  const closing = nodes.some(isQuestion) ? END : undefined;
  if (closing) nodes.push({ id: closing, do: 'say', words: { phrase: 'recorded' }, next: null, reply: true });
  const oneStep = steps.length === 1 && !steps[0]?.digits && !steps[0]?.listen;
  return { entry: startOf(ids[0]), nodes, closing, oneStep };
}

/** Adds a step's nodes, and gives the first. */
function addStep(
  nodes: Node<Written>[],
  id: string,
  step: FlowStep,
  next: Target,
  startOf: (id: string | undefined) => Target,
): Target {
  const add = (node: Node<Written>): string => (nodes.push({ ...node, step: id }), node.id);
  function transfer(suffix: string, to: string, instead: string | undefined): Target {
    const name = partOf(id, 'apology');
    const otherwise = instead
      ? startOf(instead)
      : add({
          id: name + suffix,
          name,
          do: 'say',
          words: { phrase: 'transfer_failed' },
          next: null,
          reply: true,
        });
    return add({ id: partOf(id, 'transfer') + suffix, visits: ['transfer'], do: 'transfer', to, otherwise });
  }
  function keyOf(
    digit: string,
    { record, repeat, opt_out: optOut, say, transfer: to, goto }: KeyDefinition,
  ): Key {
    const after = to ? transfer(digit, to, goto) : optOut ? null : goto ? startOf(goto) : next;
    const words: Written | undefined = say ? { prompt: say } : optOut ? { phrase: 'opted_out' } : undefined;
    const name = partOf(id, 'reply');
    return {
      record,
      repeat,
      optOut,
      next: words ? add({ id: name + digit, name, do: 'say', words, next: after, reply: true }) : after,
    };
  }

  if (!step.ask) {
    const after = step.transfer ? transfer('', step.transfer, step.otherwise) : next;
    return step.say ? add({ id, do: 'say', words: { prompt: step.say }, next: after }) : after;
  }
  const question = { words: { prompt: step.ask }, otherwise: startOf(step.otherwise) };
  if (step.listen)
    return add({ ...question, id, do: 'record', secs: Math.ceil(durationMs(step.listen) / 1000), next });
  const asking = {
    ...question,
    reprompt: step.reprompt ? { prompt: step.reprompt } : undefined,
    tries: step.tries ?? USUAL_TRIES,
  };
  if (step.keys) {
    const keys = Object.entries(step.keys).map(([digit, key]) => [digit, keyOf(digit, key)] as const);
    return add({ ...asking, id, do: 'ask', keys: Object.fromEntries(keys) });
  }
  const entry = { ...asking, length: lengthOf(step), next };
  return step.expect
    ? add({ ...entry, id: partOf(id, 'check'), do: 'check', expect: step.expect })
    : add({ ...entry, id: partOf(id, 'digits'), do: 'digits', range: step.range });
}
