import type { CallDefinition } from './call-definition';
import { idsOf, questionsOf } from './flow-definition';
import { conditionsOf, END, holdFor, lengthOf, type Written, writtenGraph } from './flow-graph';
import { GAP, type Graph, type Node, reachable, type Said } from './graph';
import type { Prompt } from './prompts';
import { phraseOf, speechOf } from './speech';
import { fill, type Placeholder, placeholdersIn, type Values } from './template';
import { wordingFor, wordingsIn } from './wording';

// From a flow and one row to the graph of that row's call.

/** Only the nodes that the row's call can come to, so that its script holds no words that are not for it. */
function nodesFor({ flow = [] }: CallDefinition, row?: Values): Graph<Written> {
  const graph = writtenGraph(flow, row);
  const reached = reachable(graph, [graph.entry, graph.closing ?? null]);
  const ids = idsOf(flow);
  const place = ({ step = END }: Node<Written>): number => [...ids, END].indexOf(step);
  return { ...graph, nodes: [...reached].sort((a, b) => place(a) - place(b)) };
}

/** A name in a prompt is an answer's if a question has it. In a question's own prompt it is a column's. */
export function namesAnswer(definition: CallDefinition, node: Node<Written>, name: string): boolean {
  return questionsOf(definition).includes(name) && (name !== node.step || 'reply' in node);
}

/** The placeholders of a node's prompts: in every language, or with a row's values in that row's. */
export function placeholdersAt(
  definition: CallDefinition,
  node: Node<Written>,
  values?: Values,
): Placeholder[] {
  return ['words' in node && node.words, 'reprompt' in node && node.reprompt]
    .flatMap((written): Prompt[] => {
      if (!written || !('prompt' in written)) return [];
      return values
        ? [wordingFor<Prompt>(definition, written.prompt, values).words]
        : wordingsIn<Prompt>(written.prompt).map(([, said]) => said);
    })
    .flatMap((said) => (typeof said === 'string' ? placeholdersIn(said) : []));
}

/** The columns that a flow takes from its contact file. With a row's values, only those of the steps that it can reach. */
export function flowPlaceholders(definition: CallDefinition, values?: Values): Placeholder[] {
  const { flow } = definition;
  if (!flow) return [];
  return nodesFor(definition, values).nodes.flatMap((node) => [
    ...placeholdersAt(definition, node, values).filter(({ name }) => !namesAnswer(definition, node, name)),
    ...(node.do === 'check' ? placeholdersIn(node.expect) : []),
  ]);
}

/** The columns by which steps are skipped. */
export const testedColumns = ({ flow = [] }: CallDefinition): string[] =>
  flow.flatMap((step) => conditionsOf(flow, step).columns).map(([name]) => name);

/** A date or a postcode is typed without its dashes and spaces. */
const expectedOf = (expect: string, values: Values): string =>
  fill(expect, values).replace(/[\s\p{P}]/gu, '');

export function flowFor(
  definition: CallDefinition,
  language: string,
  values: Values,
  everyStep: boolean,
): Graph {
  function said(node: Node<Written>, written: Written): Said {
    if ('phrase' in written) return phraseOf(definition, written.phrase, language, values);
    const { words } = wordingFor<Prompt>(definition, written.prompt, values);
    const isAnswer = (name: string): boolean => namesAnswer(definition, node, name);
    const gaps = (typeof words === 'string' ? placeholdersIn(words) : [])
      .filter(({ name }) => isAnswer(name))
      .map(({ name, fallback = '' }) => ({ question: name, fallback }));
    const speech = speechOf(definition, written.prompt, values, (name) =>
      isAnswer(name) ? GAP : values(name).replaceAll(GAP, ''),
    );
    return gaps.length > 0 ? { ...speech, gaps } : speech;
  }
  const graph = nodesFor(definition, everyStep ? undefined : values);
  const { reprompt: usual } = definition.phrases;
  const nodes = graph.nodes.map((node): Node => {
    if (!('words' in node)) return node;
    const words = said(node, node.words);
    if (!('tries' in node)) return { ...node, words };
    const reprompt = node.reprompt
      ? said(node, node.reprompt)
      : usual
        ? speechOf(definition, usual, values)
        : undefined;
    return node.do === 'check'
      ? { ...node, words, reprompt, expect: expectedOf(node.expect, values) }
      : { ...node, words, reprompt };
  });
  return { ...graph, nodes };
}

/** Why nobody could pass one of a row's identity checks, if nobody could. */
export function expectationProblem({ flow = [] }: CallDefinition, values: Values): string | undefined {
  for (const step of flow) {
    if (!step.expect || (step.when && !holdFor(conditionsOf(flow, step).columns, values))) continue;
    const [expected, { min, max }] = [expectedOf(step.expect, values), lengthOf(step)];
    if (!/^\d+$/.test(expected) || expected.length < min || expected.length > max)
      return `step "${step.id}" needs ${step.expect} to be ${min === max ? min : `${min} to ${max}`} digits`;
  }
  return undefined;
}
