// What the words of an inbound text ask for.

/** 'unclear' may be an opt-out, and is left to a person. */
export type Intent = 'stop' | 'start' | 'unclear';

const COURTESIES = /(?<=^| )(PLEASE|PLS|PLZ|THANKS|THANK YOU|THX)(?= |$)/g;

const PLAIN_STOPS = 'STOP|STOP ?ALL|UNSUBSCRIBE|REVOKE|OPT ?OUT';
/** These also have everyday meanings: "Cancel, I am ill" is about an appointment. */
const EVERYDAY_STOPS = 'CANCEL|END|QUIT';
const STOPS = `${PLAIN_STOPS}|${EVERYDAY_STOPS}`;
const CONTACTING = '(CALL|TEXT|MESSAG|CONTACT)(E|S|ES|ING)?';

const ONLY_STOPS = new RegExp(`^(${STOPS})( (${STOPS}))*( NOW)?$`);
const STOP_CLAUSE = new RegExp(`^((${PLAIN_STOPS})( ME| NOW)?|(STOP|QUIT) (ALL )?${CONTACTING}( ME| US)?)$`);
const HINT_OF_STOP = new RegExp(
  `\\b(${STOPS}|(DO NOT|DON ?T|NEVER|NO MORE) ${CONTACTING}|REMOVE (ME|MY)|TAKE ME OFF|LEAVE ME ALONE|WRONG NUMBER)\\b`,
);

/** A text's words in capitals, without punctuation or symbols. */
export function wordsOf(text: string): string {
  return text
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[\p{Cf}\p{Variation_Selector}]/gu, '')
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim();
}

/** Its words, without "please" and "thanks". */
export function gistOf(text: string): string {
  return wordsOf(text).replace(COURTESIES, '').replace(/ +/g, ' ').trim();
}

/** `answeredAs` is how the carrier took it, which covers the keywords of its own that a messaging profile has. */
export function intentOf(text: string, answeredAs: string | null = null): Intent | null {
  const gist = gistOf(text);
  if (answeredAs === 'STOP' || ONLY_STOPS.test(gist)) return 'stop';
  if (answeredAs === 'START' || gist === 'START' || gist === 'UNSTOP') return 'start';
  if (!HINT_OF_STOP.test(gist)) return null;
  const opening = text.split(/[,.!;\n]| [-–—] /).find((clause) => gistOf(clause));
  return STOP_CLAUSE.test(gistOf(opening ?? '')) ? 'stop' : 'unclear';
}
