import { timingAt } from '../platform/timing';
import type { CallDefinition } from './call-definition';
import type { FlowStep } from './flow-definition';
import { END, type Written, writtenGraph } from './flow-graph';
import { type Node, nodeNamed, type Target } from './graph';
import { draftScript, inEachLanguage } from './scripting';
import { secsToPlay } from './time-limits';

const MOST_PATHS = 20;

/** The ways out of a node, each with the words for taking it. One that is not worth a mention has none. */
function exitsOf(node: Node<Written>): [words: string | undefined, to: Target][] {
  const { step } = node;
  const unanswered = (words: string): [string, Target][] =>
    'otherwise' in node && node.otherwise ? [[words, node.otherwise]] : [];
  switch (node.do) {
    case 'branch': {
      const when = Object.entries(node.when).map(
        ([name, wanted]) => `${name} is ${wanted.map((value) => value || 'empty').join(' or ')}`,
      );
      const taken: [string | undefined, Target] = [
        when.length > 0 ? `(if ${when.join(' and ')})` : undefined,
        node.next,
      ];
      return when.length > 0 ? [taken, [undefined, node.otherwise]] : [taken];
    }
    case 'say':
      return [[node.reply ? undefined : `say ${step}`, node.next]];
    case 'transfer':
      return [
        [`transfer to ${node.to}`, null],
        ...(node.otherwise?.endsWith('__when') ? unanswered(`${node.to} does not pick up`) : []),
      ];
    case 'record':
      return [[`record ${step} for up to ${node.secs} s`, node.next]];
    case 'digits':
      return [[`${step}: digits`, node.next], ...unanswered(`${step}: no answer`)];
    case 'check':
      return [
        [`${step}: match`, node.next],
        [`${step}: mismatch`, node.otherwise],
      ];
    case 'ask':
      return [
        ...Object.entries(node.keys)
          .filter(([, { repeat }]) => !repeat)
          .map(([digit, { record, optOut, next }]): [string, Target] => [
            [digit, record, optOut && 'opt out'].filter(Boolean).join(' '),
            next,
          ]),
        ...unanswered('no answer'),
      ];
  }
}

/** The ways through a flow, in words. Keys that lead to the same step count as one way. */
export function pathsOf(flow: FlowStep[]): { paths: string[]; more: boolean } {
  const graph = writtenGraph(flow);
  const pastReply = (target: Target): Target => {
    const node = nodeNamed(graph, target);
    return node?.do === 'say' && node.reply ? node.next : target;
  };
  function merged(node: Node<Written>): ReturnType<typeof exitsOf> {
    if (node.do !== 'ask') return exitsOf(node);
    const byTarget = new Map<Target, (string | undefined)[]>();
    for (const [words, to] of exitsOf(node))
      byTarget.set(pastReply(to), [...(byTarget.get(pastReply(to)) ?? []), words]);
    return [...byTarget].map(([to, keys]) => [`${node.step}: ${keys.join(', ')}`, to]);
  }
  const paths: string[] = [];
  function explore(target: Target, said: string[], passed: Target[]): void {
    const node = nodeNamed(graph, target);
    if (paths.length > MOST_PATHS) return;
    if (!node || passed.includes(target))
      return void paths.push(
        [...said, node ? `back to ${node.step}` : END].join(' → ').replaceAll(/(\(if [^→]*\)) → /g, '$1 '),
      );
    for (const [words, to] of merged(node)) explore(to, words ? [...said, words] : said, [...passed, target]);
  }
  explore(graph.entry, [], []);
  return { paths: paths.slice(0, MOST_PATHS), more: paths.length > MOST_PATHS };
}

export interface FlowOutline extends ReturnType<typeof pathsOf> {
  /** With every try used and a slow voice, before a row's values are added. */
  longestSecs: number;
}

export function outlineOf(definition: CallDefinition): FlowOutline | undefined {
  if (!definition.flow) return undefined;
  const secs = inEachLanguage(definition).map((one) =>
    secsToPlay(
      draftScript(one, () => '', true),
      'every_try',
      timingAt(1),
    ),
  );
  return { ...pathsOf(definition.flow), longestSecs: Math.max(...secs) };
}
