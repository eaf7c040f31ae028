import { type Answer, answerTo, follow, type Graph, MATCH, type Node, type Target } from './graph';

/**
 * The graph of a call that goes on from earlier ones. It opens as they did and makes every identity check again, but
 * passes over the questions that have their answers.
 */
export function resumed(graph: Graph, answers: Answer[]): Graph {
  const checks = graph.nodes.flatMap((node) => (node.do === 'check' ? [node.step] : []));
  const carried = answers.filter(({ question }) => !checks.includes(question));
  if (carried.length === 0) return graph;
  const assumed = [...carried, ...checks.map((question = '') => ({ question, value: MATCH }))];

  /** Where an earlier answer led, if this node has one. */
  function exitOf(node: Node): Target | undefined {
    const answer = answerTo(carried, node.step);
    if (!answer) return undefined;
    if (node.do === 'ask') return node.keys[answer.key ?? '']?.next;
    return node.do === 'digits' || node.do === 'record' ? node.next : undefined;
  }

  /** The first open question after some that are answered, or the words that lead up to it. */
  function pastAnswers(from: Target): Target {
    const passed = new Set<Node>();
    let resumeAt = from;
    for (let node = follow(graph, from, assumed); node && !passed.has(node);) {
      passed.add(node);
      const exit = node.do === 'say' ? node.next : exitOf(node);
      if (exit === undefined) return resumeAt;
      if (node.do !== 'say' || node.reply) resumeAt = exit;
      node = follow(graph, exit, assumed);
    }
    return from;
  }

  const skipping = (target: Target): Target => {
    const node = follow(graph, target, assumed);
    return node && exitOf(node) !== undefined ? pastAnswers(target) : target;
  };
  const entry = skipping(graph.entry);
  const opening = new Map<Node, Node>();
  for (
    let node = follow(graph, entry, assumed);
    (node?.do === 'say' || node?.do === 'check') && !opening.has(node);
  ) {
    const next = skipping(node.next);
    opening.set(node, { ...node, next });
    node = follow(graph, next, assumed);
  }
  return { ...graph, entry, carried, nodes: graph.nodes.map((node) => opening.get(node) ?? node) };
}
