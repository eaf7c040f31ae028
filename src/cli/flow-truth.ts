import { GAP, isGather, type Node, type Said } from '../conversation/graph';
import { optOutKeysOf } from '../conversation/responses';
import { graphOf, type Script } from '../conversation/script';
import { scriptOfLiveCall } from '../operations/dialed';
import type { Db } from '../platform/db';
import type { LegRecord } from '../simulator/record';
import type { Behaviour } from '../simulator/world';

// The simulator knows a question only by its words, so these tie what it saw to a script without trusting any event.

export const contentOf = (speech: Said): string =>
  'text' in speech ? speech.text : 'audioUrl' in speech ? speech.audioUrl : speech.mediaName;

function nodesAsking(script: Script, prompt: string): Node[] {
  const fits = (words: Said | undefined): boolean =>
    words !== undefined &&
    (words.gaps
      ? contentOf(words)
          .split(GAP)
          .every((piece) => prompt.includes(piece))
      : prompt === contentOf(words));
  return graphOf(script).nodes.filter((node) => isGather(node) && (fits(node.words) || fits(node.reprompt)));
}

/** What the right person would enter at this prompt, where not just any digits will do. */
function rightDigits(script: Script, prompt: string): string | undefined {
  const [node] = nodesAsking(script, prompt);
  if (node?.do === 'check') return node.expect;
  if (node?.do !== 'digits' || !node.range) return undefined;
  return String(Math.floor((node.range.min + node.range.max) / 2)).padStart(node.length.min, '0');
}

/** Lets the simulator's people pass their identity checks, and give numbers that are in range. */
export const knowledgeFrom =
  (db: Db): Behaviour['knows'] =>
  async (to, prompt) => {
    // A person who cannot be looked up guesses.
    const script = await scriptOfLiveCall(db, to).catch(() => undefined);
    return script && rightDigits(script, prompt);
  };

/** The keys that opt out of this call, given what was pressed at which prompt. */
export function optOutKeysOn(leg: LegRecord, script: Script): string[] {
  if (graphOf(script).oneStep) return optOutKeysOf(script);
  return leg.entries
    .filter(({ prompt, digits }) => optOutKeysOf(script, nodesAsking(script, prompt)).includes(digits))
    .map(({ digits }) => digits);
}

/** The questions whose stored answer is not one that the person gave to that question. */
export function misfiled(leg: LegRecord, script: Script, answers: Record<string, string>): string[] {
  function answerAt(node: Node, digits: string): string {
    if (node.do === 'check') return digits === node.expect ? 'match' : 'mismatch';
    return (node.do === 'ask' && node.keys[digits]?.record) || digits;
  }
  const given = leg.entries.flatMap(({ prompt, digits }) =>
    nodesAsking(script, prompt).map((node) => `${node.step} ${answerAt(node, digits)}`),
  );
  const spoken = graphOf(script).nodes.flatMap((node) =>
    node.do === 'record' && leg.recordings.length > 0 ? [node.step] : [],
  );
  // An entry that is too short is a mismatch too, and the carrier accepts none.
  return Object.entries(answers)
    .filter(
      ([question, value]) =>
        !given.includes(`${question} ${value}`) && !spoken.includes(question) && value !== 'mismatch',
    )
    .map(([question]) => question);
}
