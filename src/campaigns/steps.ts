import type { Outcome } from '../conversation/outcomes';
import { durationMs } from '../platform/durations';
import type { Definition } from './definition';
import { textsIn, type Words } from '../conversation/sequence-definition';
import { makesCalls } from './sequence-mistakes';

export const CHANNELS = ['call', 'text'] as const;
export type Channel = (typeof CHANNELS)[number];

interface Place {
  /** Which of a person's numbers it goes to, from 0. */
  number: number;
  /** Which time through the sequence it belongs to, from 0. */
  round: number;
  /** All the waits before it, added up. */
  waitedMs: number;
}

export type CallStep = Place & { do: 'call'; retry: Definition['retry'] };
export type TextStep = Place & {
  do: 'text';
  text: Words;
  /** For `text_unreached`: it goes only after one of these outcomes, and leaves the row's outcome as it is. */
  after?: Outcome[];
};

/** One way in which a campaign tries to reach a person, at one of their numbers. */
export type Step = CallStep | TextStep;

const UNREACHED: Outcome[] = ['no_answer', 'busy', 'rejected', 'machine', 'failed'];

/** What a campaign does for each contact, in order: its sequence, spelt out for every round and every number. */
export function stepsOf(definition: Definition): Step[] {
  const { retry, repeat, text = '', text_unreached: unreached, phone_column: columns } = definition;
  const moves = definition.sequence ?? [makesCalls(definition) ? 'call' : 'text'];
  const numbers = Array.isArray(columns) ? columns.length : 1;
  const rounds = repeat?.times ?? 1;
  const steps: Step[] = [];
  let waitedMs = 0;
  const atEachNumber = (round: number, step: (place: Place) => Step): void => {
    for (let number = 0; number < numbers; number++) steps.push(step({ number, round, waitedMs }));
  };

  for (let round = 0; round < rounds; round++) {
    if (repeat && round > 0) waitedMs += durationMs(repeat.every);
    for (const move of moves) {
      if (move === 'call') atEachNumber(round, (place) => ({ ...place, do: 'call', retry }));
      else if (move === 'text') atEachNumber(round, (place) => ({ ...place, do: 'text', text }));
      else if ('text' in move) atEachNumber(round, (place) => ({ ...place, do: 'text', text: move.text }));
      else waitedMs += durationMs(move.wait);
    }
  }
  if (unreached)
    atEachNumber(rounds - 1, (place) => ({ ...place, do: 'text', text: unreached, after: UNREACHED }));
  return steps;
}

/** It does more than call one number and text the unreached. */
export const isSequence = ({ text, sequence, until, repeat, phone_column }: Definition): boolean =>
  Boolean(text ?? sequence ?? until ?? repeat) || Array.isArray(phone_column);

export const sendsTexts = (definition: Definition): boolean => textsIn(definition).length > 0;

/** A step's text goes out under this key, and so at most once with the same words. */
export function textKeyOf(
  campaignId: string,
  { line, step: index, retellings }: { line: number; step: number; retellings: number },
  step: TextStep,
): string {
  if (retellings > 0) return `campaign:${campaignId}:${line}:${index}:${retellings}`;
  return step.after && step.number === 0
    ? `unreached:${campaignId}:${line}`
    : `campaign:${campaignId}:${line}:${index}`;
}
