import { z } from 'zod';
import { template } from './prompts';
import { byLanguage } from './wording';
import { DURATION } from '../platform/durations';

const SPAN = 'must be a time span like 90s, 10m, 2h or 1d';
export const duration = z.string(SPAN).regex(DURATION, SPAN);

/** Ten parts, which is Telnyx's limit for one text, hold this much in any alphabet. */
export const MAX_TEXT_CHARS = 670;

const words = byLanguage(template(MAX_TEXT_CHARS));

/** YAML reads an unquoted 1 as a number. */
const word = (most: number) =>
  z.preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string().min(1).max(most));
const answer = word(100);
const match = z.array(word(40)).min(1).max(50);

const reply = z.union(
  [match, z.strictObject({ match, say: words.optional() })],
  "must be like ['yes', '1'] or {match: ['2'], say: 'We will call you.'}",
);

const move = z.union(
  [z.enum(['text', 'call']), z.strictObject({ text: words }), z.strictObject({ wait: duration })],
  "must be text, call, {text: 'other words'} or {wait: 2h}",
);

/** The part of a campaign that says how it texts, and in what order it tries. None has a stored default. */
export const sequenceDefinition = z.strictObject({
  text: words.optional(),
  text_unreached: words.optional(),
  replies: z
    .record(z.string().min(1).max(100), reply)
    .refine((replies) => Object.keys(replies).length <= 30, 'can have 30 answers at most')
    .optional(),
  sequence: z.array(move).min(1).max(20).optional(),
  until: z
    .union(
      [z.enum(['reached', 'answer']), z.array(answer).min(1).max(30)],
      'must be reached, answer, or a list of answers',
    )
    .optional(),
  repeat: z.strictObject({ every: duration, times: z.int().min(1).max(10) }).optional(),
});

export type SequenceDefinition = z.output<typeof sequenceDefinition>;
export type Words = z.output<typeof words>;
export type Until = NonNullable<SequenceDefinition['until']>;

export interface ReplyRule {
  answer: string;
  match: string[];
  say?: Words | undefined;
}

export const replyRulesOf = ({ replies = {} }: SequenceDefinition): ReplyRule[] =>
  Object.entries(replies).map(([answer, rule]) => ({
    answer,
    ...(Array.isArray(rule) ? { match: rule } : rule),
  }));

/** The texts that a campaign sends, by their field. */
export function textsIn(definition: SequenceDefinition): [field: string, words: Words][] {
  const { text, text_unreached, sequence = [] } = definition;
  const all: [string, Words | undefined][] = [
    ['text', text],
    ['text_unreached', text_unreached],
    ...sequence.map((one, index): [string, Words | undefined] => [
      `sequence.${index}.text`,
      typeof one === 'object' && 'text' in one ? one.text : undefined,
    ]),
    ...replyRulesOf(definition).map(({ answer, say }): [string, Words | undefined] => [
      `replies.${answer}.say`,
      say,
    ]),
  ];
  return all.filter((entry): entry is [string, Words] => entry[1] !== undefined);
}
