import { type CallDefinition, promptsOf, textsIn } from '../conversation/call-definition';
import { columnKey } from '../conversation/template';
import { wordingsIn } from '../conversation/wording';
import { costlyCharactersIn, straightened } from '../messages/parts';
import { wordsOf } from '../messages/words';

// Slips in a campaign's words that are legal, so that only a warning can catch them before everyone hears them.

/** How other programs write a placeholder: {name}, ((name)), [name], <<name>> and %name%. */
const FOREIGN_PLACEHOLDER =
  /\{[^{}]{1,100}\}|\(\([^()]{1,100}\)\)|\[[^[\]]{1,100}\]|<<[^<>]{1,100}>>|%[^%]{1,100}%/g;

/** In each language that a call can speak, without accents. */
const PRESS =
  'PRESS|PUSH|DIAL|MARQUE|OPRIMA|PRESIONE|PULSE|APPUYEZ|TAPEZ|FAITES|DRUCKEN|PREMA|PREMI|PREMERE|DIGITI|TOETS|DRUK|NACISNIJ|WCISNIJ|WYBIERZ|PRESSIONE|PRIMA|TECLE|DIGITE';
const BEFORE_KEY =
  '(?:(?:THE|NUMBER|KEY|EL|LA|TECLA|SUR|LE|TOUCHE|SIE|BITTE|DIE|TASTE|IL|TASTO|DAN|OP|DE|KLAWISZ|O|A) ){0,4}';
const NUMERALS = ['ZERO', 'ONE', 'TWO', 'THREE', 'FOUR', 'FIVE', 'SIX', 'SEVEN', 'EIGHT', 'NINE'];
const KEY = `(\\d(?! ?\\d)|${NUMERALS.join('|')}|STAR)\\b`;
const PRESSED = new RegExp(`\\b(?:${PRESS}) ${BEFORE_KEY}${KEY}`, 'g');
/** "Press 1 to confirm, or 2 to cancel" names the second key without the verb. */
const OFFERED = new RegExp(
  `(?:^|\\b(?:OR|AND|O|OU|ODER|OF|LUB) )${BEFORE_KEY}${KEY} (?:TO|FOR|IF|PARA|POUR|PER|OM|UM|FUR|VOOR|ABY)\\b`,
  'g',
);

const digitOf = (key: string): string =>
  key === 'STAR' ? '*' : NUMERALS.includes(key) ? String(NUMERALS.indexOf(key)) : key;

function keysNamedIn(text: string): string[] {
  const named = text
    .replace(/<[^>]*>/g, ' ')
    .replaceAll('*', ' star ')
    .split(/[.!?]\s/)
    .flatMap((sentence) => {
      const clauses = sentence.split(/[,;]/).map(wordsOf);
      const first = clauses.findIndex((clause) => clause.search(PRESSED) >= 0);
      return first < 0 ? [] : clauses.slice(first);
    })
    .flatMap((clause) => [...clause.matchAll(PRESSED), ...clause.matchAll(OFFERED)]);
  return [...new Set(named.map(([, key = '']) => digitOf(key)))];
}

function placeholderWarnings(field: string, text: string, columns: string[]): string[] {
  const found = text.replace(/\{\{[^{}]*\}\}/g, ' ').match(FOREIGN_PLACEHOLDER) ?? [];
  return [...new Set(found)].flatMap((written) => {
    const column = columns.find(
      (name) => columnKey(name) === columnKey(written.replace(/^[{([<%]+|[})\]>%]+$/g, '')),
    );
    return column
      ? `${field} has ${written}, which goes out just as it is written. For the column's value, write {{${column}}}.`
      : [];
  });
}

function keyWarnings(
  { keys: ownKeys, voicemail, flow }: CallDefinition,
  field: string,
  text: string,
): string[] {
  const [name, index, part] = field.split('.');
  const step = name === 'flow' ? flow?.[Number(index)] : undefined;
  const keys = step ? (step.keys ?? {}) : ownKeys;
  const named = keysNamedIn(text);
  const asksForKey = step
    ? part !== 'keys' && !step.digits && !step.listen
    : !flow && /^(message|phrases.reprompt)/.test(field);
  const warnings = named
    .filter((key) => asksForKey && !(key in keys))
    .map((key) => `${field} says to press ${key}, which does nothing. Add it to keys, or change the words.`);
  // With no `voicemail` and no keys, the message itself is left, and the warning above covers it.
  const isLeft = name === 'voicemail' || (name === 'message' && voicemail === true);
  if (isLeft && named.length > 0)
    warnings.push(
      `The voicemail says to press ${named.join(' or ')}, but no key works there. Give voicemail words that ask for no key.`,
    );
  return warnings;
}

/** Carriers take each of these, sent alone, as an opt-out. */
const INVITES_OPT_OUT =
  /\b(?:REPLY|TEXT|TXT|SEND|ANSWER|RESPOND|RESPONDA|OR)(?: WITH| BACK)? (CANCEL|END|QUIT)\b/;

function textWarnings(field: string, text: string): string[] {
  const warnings = [];
  const word = INVITES_OPT_OUT.exec(wordsOf(text))?.[1];
  // "Call us to change or cancel it" invites no reply.
  if (word && (text.includes(word) || new RegExp(`(?<!\\bor\\W+)\\b${word}\\b`, 'i').test(text)))
    warnings.push(
      `${field} invites the reply ${word}, which opts the person out of all your calls and texts. Ask for another word, or a digit.`,
    );
  const sent = straightened(text.replace(/\{\{[^{}]*\}\}/g, ''));
  const costly = costlyCharactersIn(sent).slice(0, 5);
  if (costly.length > 0)
    warnings.push(
      `${field} has ${costly.map((one) => `"${one}"`).join(', ')}, which the SMS alphabet lacks. A part then holds 70 characters instead of 160, so the text can cost three times as much.`,
    );
  return warnings;
}

export function wordingWarnings(definition: CallDefinition, columns: string[]): string[] {
  const spoken = promptsOf(definition).flatMap(([field, text]) =>
    typeof text === 'string'
      ? [...placeholderWarnings(field, text, columns), ...keyWarnings(definition, field, text)]
      : [],
  );
  const texted = textsIn(definition).flatMap(([name, written]) =>
    wordingsIn(written).flatMap(([language, text]) => {
      const field = language ? `${name}.${language}` : name;
      return [...placeholderWarnings(field, text, columns), ...textWarnings(field, text)];
    }),
  );
  return [...spoken, ...texted];
}
