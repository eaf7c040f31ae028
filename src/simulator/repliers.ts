import { chanceFrom, weighted } from './chance';
import type { TextRecord } from './text-record';

/** People find what to write as they would on a phone: a word in capitals or a digit, after "reply" or "or". */
const INVITED =
  /\b(?:[Rr]eply|[Tt]ext|[Rr]espond[ae]|[Rr]épondez|[Oo]dpisz|or|o|ou|lub)(?: with)?\s+"?(\p{Lu}+|\d)(?![\p{L}\d:])/gu;

const CHATTER = ['Who is this?', 'Thanks for letting me know', 'Can you call me about this?'];

/** What someone writes back to a text that they got, if anything. One person answers one text the same way each time. */
export function replyOf(seed: number, { to, text }: TextRecord): string | undefined {
  const chance = chanceFrom(seed, 'reply of', to, text);
  const invited = [...text.matchAll(INVITED)].map(([, word = '']) => word).filter((word) => word !== 'STOP');
  const [first] = invited;
  const weights = first
    ? { nothing: 35, first: 45, any: 14, chatter: 5, stop: 1 }
    : { nothing: 97, first: 0, any: 0, chatter: 2, stop: 1 };
  const pick = (among: string[]): string | undefined => among[Math.floor(chance('which') * among.length)];
  const replies = {
    nothing: undefined,
    first: pick([`${first}`, `${first?.toLowerCase()}`, `${first}, thanks`]),
    any: pick(invited),
    chatter: pick(CHATTER),
    stop: 'STOP',
  };
  return replies[weighted(chance('replies'), weights)];
}
