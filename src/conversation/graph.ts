import type { Speech } from '../telnyx/commands';
import { asXmlText } from './template';

// What a call does with a person: nodes that say, ask, record, branch or transfer, and the edges between them.

/** A node's id, or null to hang up. */
export type Target = string | null;

/** A speech with a `GAP` in its text for each earlier answer that it repeats. */
export type Said = Speech & { gaps?: { question: string; fallback: string }[] };
export const GAP = '\uE000';

export interface Key {
  record?: string | undefined;
  repeat?: boolean | undefined;
  optOut?: boolean | undefined;
  next: Target;
}

export interface Range {
  min: number;
  max: number;
}

interface Named {
  id: string;
  /** The id of the flow's step that it is part of. */
  step?: string | undefined;
  /** What its visits are numbered after, if not its id. The replies to a step's keys share one, which tells no answer. */
  name?: string;
  /** Or else the name of each visit that it may have. */
  visits?: readonly string[];
}

interface Asking<Words> {
  words: Words;
  reprompt?: Words | undefined;
  tries: number;
  /** After no valid answer. */
  otherwise: Target;
}

export type Node<Words = Said> = Named &
  (
    | { do: 'say'; words: Words; next: Target; reply?: true }
    | ({ do: 'ask'; keys: Record<string, Key> } & Asking<Words>)
    | ({ do: 'digits'; length: Range; range?: Range | undefined; next: Target } & Asking<Words>)
    | ({ do: 'check'; length: Range; expect: string; next: Target } & Asking<Words>)
    | { do: 'record'; words: Words; secs: number; next: Target; otherwise: Target }
    | { do: 'transfer'; to: string; otherwise: Target }
    | { do: 'branch'; when: Record<string, string[]>; next: Target; otherwise: Target }
  );

export type NodeOf<Kind extends Node['do'], Words = Said> = Extract<Node<Words>, { do: Kind }>;
export type Gather = NodeOf<'ask' | 'digits' | 'check'>;

export interface Answer {
  question: string;
  /** What the key records, the digits, `match` or `mismatch`, or the name of a recording. */
  value: string;
  key?: string | undefined;
}

export interface Graph<Words = Said> {
  entry: Target;
  nodes: Node<Words>[];
  /** The node that says goodbye when an answer leads straight to the end. */
  closing?: string | undefined;
  /** It is one message, and perhaps its keys. To hear it is enough, and its opt-out key works throughout. */
  oneStep?: boolean;
  /** What earlier calls to the same row were told. */
  carried?: Answer[];
}

export const MATCH = 'match';
export const MISMATCH = 'mismatch';
/** How often one call may go back to a step that it has been through. */
export const MOST_RETURNS = 5;

export const nodeNamed = <Words>({ nodes }: Graph<Words>, id: Target | undefined): Node<Words> | undefined =>
  nodes.find((node) => node.id === id);

export const isGather = (node: Node | undefined): node is Gather => node !== undefined && 'tries' in node;

export const isQuestion = (node: Node<unknown>): boolean => 'tries' in node || node.do === 'record';

export function targetsOf(node: Node<unknown>): Target[] {
  const keys = node.do === 'ask' ? Object.values(node.keys).filter(({ repeat }) => !repeat) : [];
  return [
    ...[...keys, node].flatMap((from) => ('next' in from ? [from.next] : [])),
    ...('otherwise' in node ? [node.otherwise] : []),
  ];
}

/** The nodes that can be come to from these targets, without going on from one at which `stop` holds. */
export function reachable<Words>(
  graph: Graph<Words>,
  from: Target[],
  stop?: (node: Node<Words>) => boolean,
): Set<Node<Words>> {
  const byId = new Map<Target, Node<Words>>(graph.nodes.map((node) => [node.id, node]));
  const nodesAt = (targets: Target[]): Node<Words>[] => targets.flatMap((target) => byId.get(target) ?? []);
  const found = new Set(nodesAt(from));
  for (const node of found) if (!stop?.(node)) for (const next of nodesAt(targetsOf(node))) found.add(next);
  return found;
}

/** The nodes that can follow one, whichever way any branch between them goes. */
export function successorsOf<Words>(graph: Graph<Words>, targets: Target[]): Node<Words>[] {
  const acts = (node: Node<Words>): boolean => node.do !== 'branch';
  return [...reachable(graph, targets, acts)].filter(acts);
}

/** For each node, those of its successors that lead back to where the call has been. Every loop has such an edge. */
export function returnsIn(graph: Graph): Map<Node, Node[]> {
  const returns = new Map<Node, Node[]>();
  const path = new Set<Node>();
  function explore(node: Node): void {
    if (returns.has(node)) return;
    const successors = successorsOf(graph, targetsOf(node));
    path.add(node);
    returns.set(
      node,
      successors.filter((next) => path.has(next)),
    );
    successors.forEach(explore);
    path.delete(node);
  }
  successorsOf(graph, [graph.entry]).forEach(explore);
  return returns;
}

/** How often a node is played on one arrival if every try is used, and its key to repeat. */
export function playsOf(node: Node): number {
  if (!isGather(node)) return 1;
  return node.tries + Number(node.do === 'ask' && Object.values(node.keys).some(({ repeat }) => repeat));
}

/** Values are compared without regard to case, surrounding space or a number's leading zeros. */
export function isAmong(value: string, wanted: string[]): boolean {
  const plain = (text: string): string =>
    text
      .trim()
      .toLowerCase()
      .replace(/^0+(?=\d+$)/, '');
  return wanted.some((one) => plain(one) === plain(value));
}

export const answerTo = (answers: Answer[], question: string | undefined): Answer | undefined =>
  answers.findLast((answer) => answer.question === question);

/** The node that a target leads to, past any branches. Undefined for the end of the call. */
export function follow(graph: Graph, target: Target, answers: Answer[]): Node | undefined {
  const passed = new Set<Node>();
  let node = nodeNamed(graph, target);
  while (node?.do === 'branch') {
    if (passed.has(node)) return undefined;
    passed.add(node);
    const holds = Object.entries(node.when).every(([question, wanted]) => {
      const { value = '', key = value } = answerTo(answers, question) ?? {};
      return isAmong(value, wanted) || isAmong(key, wanted);
    });
    node = nodeNamed(graph, holds ? node.next : node.otherwise);
  }
  return node;
}

/** The nodes that a step of the log can be a visit to. */
export const nodesVisitedBy = ({ nodes }: Graph, step: string | undefined = ''): Node[] => {
  const stem = /^(.+)_\d+$/.exec(step)?.[1];
  return nodes.filter(({ id, name = id, visits }) => (visits ? visits.includes(step) : name === stem));
};

/** The name of a node's next visit, such as `menu_2`, if it may have one. */
export function nextVisitTo(
  { id, name = id, visits }: Node,
  isUsed: (step: string) => boolean,
): string | undefined {
  if (visits) return visits.find((visit) => !isUsed(visit));
  let number = 1;
  while (isUsed(`${name}_${number}`)) number++;
  return `${name}_${number}`;
}

export function filled({ gaps, ...speech }: Said, answers: Answer[]): Speech {
  if (!gaps || !('text' in speech)) return speech;
  const [start = '', ...rest] = speech.text.split(GAP);
  const pieces = gaps.map(({ question, fallback }, index) => {
    const value = answerTo(answers, question)?.value;
    return `${value ? (speech.ssml ? asXmlText(value) : value) : fallback}${rest[index] ?? ''}`;
  });
  return { ...speech, text: start + pieces.join('') };
}
