import type { Mistake } from '../platform/mistakes';
import type { CallDefinition } from './call-definition';
import { type FlowStep, idsOf } from './flow-definition';
import { conditionsOf, END, type Written, writtenGraph } from './flow-graph';
import { namesAnswer, placeholdersAt } from './flow-script';
import {
  type Graph,
  isAmong,
  isQuestion,
  MATCH,
  MISMATCH,
  type Node,
  reachable,
  successorsOf,
  targetsOf,
} from './graph';
import { inEachLanguage, lengthProblem } from './scripting';
import { placeholdersIn } from './template';

/** What is wrong between the steps of a flow, each of which is right by itself. Each kind of mistake hides the next. */
export function flowMistakes(definition: CallDefinition): Mistake[] {
  const { flow } = definition;
  if (!flow) return [];
  const graph = writtenGraph(flow);
  const searches = [
    () => [...rivalsOf(definition), ...badNames(flow)],
    () => deadEnds(flow, graph),
    () => [
      ...badReferences(definition, flow, graph),
      ...leaks(definition, flow, graph),
      ...tooLong(definition),
    ],
  ];
  return searches.reduce<Mistake[]>((found, search) => (found.length > 0 ? found : search()), []);
}

const at = (flow: FlowStep[], { step = '' }: Node<Written>, ...fields: string[]): PropertyKey[] => [
  'flow',
  idsOf(flow).indexOf(step),
  ...fields,
];

function rivalsOf({ message, keys, voicemail }: CallDefinition): Mistake[] {
  return [
    message && { path: ['message'], message: 'cannot be used with `flow`; make it a step that says it' },
    Object.keys(keys).length > 0 && {
      path: ['keys'],
      message: 'cannot be used with `flow`; put them in the step that asks',
    },
    voicemail === true && {
      path: ['voicemail'],
      message: 'needs words of its own, since a flow is never left on a machine',
    },
  ].filter((mistake) => typeof mistake === 'object');
}

function badNames(flow: FlowStep[]): Mistake[] {
  const ids = idsOf(flow);
  return flow.flatMap((step, index) => {
    const jumps: [string[], string | undefined][] = [
      [['goto'], step.goto],
      [['otherwise'], step.otherwise],
      ...Object.entries(step.keys ?? {}).map(([digit, { goto }]): [string[], string | undefined] => [
        ['keys', digit, 'goto'],
        goto,
      ]),
    ];
    const named = flow
      .flatMap(({ id }) => id ?? [])
      .concat(END)
      .join(', ');
    const unknown = jumps
      .filter(([, id = END]) => id !== END && !ids.includes(id))
      .map(([path, id]) => ({
        path: ['flow', index, ...path],
        message: `there is no step "${id}"; it can be one of ${named}`,
      }));
    const twice = ids.indexOf(ids[index] as string) < index;
    return twice
      ? [{ path: ['flow', index, 'id'], message: `an earlier step is also named "${ids[index]}"` }]
      : unknown;
  });
}

function deadEnds(flow: FlowStep[], graph: Graph<Written>): Mistake[] {
  const reached = reachable(graph, [graph.entry]);
  const starts = graph.nodes.filter((node) => node.do === 'branch');
  const unreached = starts
    .filter((node) => !reached.has(node))
    .map((node) => ({
      path: at(flow, node),
      message: `nothing leads to step "${node.step}"; add a goto that names it, or remove it`,
    }));
  const leadsOut = (node: Node<Written>): boolean =>
    [...reachable(graph, [node.id])].some((one) => targetsOf(one).includes(null));
  const trapped = starts.findLast(
    (node) => reached.has(node) && !leadsOut(node) && reachable(graph, targetsOf(node)).has(node),
  );
  if (trapped)
    return [
      ...unreached,
      {
        path: at(flow, trapped),
        message: `step "${trapped.step}" is in a loop with no way out; give one of its steps a way to end`,
      },
    ];
  return successorsOf(graph, [graph.entry]).length > 0
    ? unreached
    : [{ path: ['flow'], message: 'says nothing' }];
}

/** The values that a question's answer can have, if they are few. */
function valuesOf(question: Node<Written>): string[] | undefined {
  if (question.do === 'check') return [MATCH, MISMATCH];
  return question.do === 'ask'
    ? Object.entries(question.keys).map(([digit, { record = digit }]) => record)
    : undefined;
}

function badReferences(definition: CallDefinition, flow: FlowStep[], graph: Graph<Written>): Mistake[] {
  return graph.nodes.flatMap((node) => {
    const step = flow[idsOf(flow).indexOf(node.step ?? '')];
    const tested = step && node.do === 'branch' ? conditionsOf(flow, step).answers : [];
    const spoken = placeholdersAt(definition, node).filter(({ name }) => namesAnswer(definition, node, name));
    return [...tested, ...new Map(spoken.map(({ name }) => [name, undefined]))].flatMap(([name, wanted]) => {
      const question = graph.nodes.find((one) => one.step === name && isQuestion(one)) as Node<Written>;
      const refuse = (message: string): Mistake[] => [
        { path: at(flow, node, ...(wanted ? ['when'] : [])), message },
      ];
      if (!reachable(graph, targetsOf(question)).has(node))
        return refuse(
          `step "${name}" is never asked before this one; if a column is meant, give that step another id`,
        );
      if (!wanted)
        return question.do === 'record'
          ? refuse(`the answer to step "${name}" is a recording, which cannot be spoken`)
          : [];
      const known = valuesOf(question);
      const digits = question.do === 'ask' ? Object.keys(question.keys) : [];
      const impossible = known && wanted.find((value) => !isAmong(value, ['', ...known, ...digits]));
      return impossible
        ? refuse(`the answer to step "${name}" is never "${impossible}"; it can be ${known.join(', ')}`)
        : [];
    });
  });
}

/** The two ways out of an identity check may meet again only at plain words, such as a goodbye. */
function leaks(definition: CallDefinition, flow: FlowStep[], graph: Graph<Written>): Mistake[] {
  const isCheck = (node: Node<Written>): boolean => node.do === 'check';
  return graph.nodes.flatMap((check): Mistake[] => {
    if (check.do !== 'check') return [];
    if (placeholdersIn(check.expect).some(({ hasDefault }) => hasDefault))
      return [
        { path: at(flow, check, 'expect'), message: 'can have no default, since anyone could enter that' },
      ];
    const guarded = reachable(graph, [check.next], (node) => node === check);
    const first = successorsOf(graph, [check.next]);
    const isPlain = (node: Node<Written>): boolean =>
      !isQuestion(node) &&
      !first.includes(node) &&
      placeholdersAt(definition, node).length === 0 &&
      !flow[idsOf(flow).indexOf(node.step ?? '')]?.when;
    // What comes before the check has been said to whoever answered anyway.
    const open = reachable(graph, [graph.entry], isCheck);
    const leak = [...reachable(graph, [check.otherwise], isCheck)].find(
      (node) =>
        'words' in node &&
        !isCheck(node) &&
        guarded.has(node) &&
        !isPlain(node) &&
        !(open.has(node) && !first.includes(node)),
    );
    const message = `leads to step "${leak?.step}", which is for those who pass the check; end the call before it, with goto: end`;
    return leak ? [{ path: at(flow, check, 'otherwise'), message }] : [];
  });
}

function tooLong(definition: CallDefinition): Mistake[] {
  const [problem] = inEachLanguage(definition).flatMap((one) => lengthProblem(one, () => '') ?? []);
  return problem ? [{ path: ['flow'], message: `${problem}; use fewer steps, words or tries` }] : [];
}
