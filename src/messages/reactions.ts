import { PHRASES } from './phrases';
import { anyOf, looseWordsOf } from './words';

const QUOTES = /["“”„«»‘’]/g;
const FRAME = new RegExp(`^${anyOf(PHRASES.flatMap(({ reactions }) => reactions))}$`);

/** A phone sends a thumbs-up on a text as `Liked “…”`. The words in the quotation are ours, not the sender's. */
export function isReaction(text: string): boolean {
  // A curly quote between two letters is an apostrophe.
  const marks = [...text.replace(/(?<=\p{L})’(?=\p{L})/gu, "'").matchAll(QUOTES)];
  const [open, close] = [marks[0]?.index, marks.at(-1)?.index];
  if (open === undefined || close === undefined || open === close) return false;
  return FRAME.test(looseWordsOf(`${text.slice(0, open)} ${text.slice(close + 1)}`));
}
