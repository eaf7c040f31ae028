const MAX_NAME_CHARS = 100;

/** A column's name without its case, accents, spaces and punctuation. */
export const looseName = (name: string): string =>
  name
    .slice(0, 2 * MAX_NAME_CHARS)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** The same with a space between its words, be they written `HomeTel2` or `home_tel_2`. */
export const wordsOf = (name: string): string =>
  name
    .slice(0, MAX_NAME_CHARS)
    .normalize('NFKD')
    .replace(/[\p{M}'’]/gu, '')
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)/gu, ' ')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

/** The long words also count inside a compound; the short ones would find hotels and cancellations. */
const PHONE_WORD =
  '(phone|telefon[a-z]?|telefoon|mobile?|movil|celular|cellulare?|rufnummer|komork[a-z]+|msisdn|landline|whats ?app|' +
  '\\b(tel|tlf|tfno|ph|mob|cell?|gsm|handy|portable|e 164|contact(?= ?(number|num|no)\\b)))';
const NUMBER_WORD = '(number|nummer|num|no|nr|value)';
const MENTIONS_PHONE = new RegExp(`${PHONE_WORD}s?${NUMBER_WORD}?s?\\b`);
const ENDS_IN_PHONE = new RegExp(`${PHONE_WORD}( ?(${NUMBER_WORD}|\\d+))*$`);
const OTHER_NUMBER =
  /\b(id|vanid|account|acct|ref|reference|order|invoice|ticket|case|zip|postal|postcode|date|dob|ssn|mrn|imei|npi|serial|policy|amount|balance)\b/;
const ABOUT_A_PHONE = /fax|\b(not|dont|ok|can|has|type|label)\b/;

/** By its name it holds numbers that are no phone's, such as accounts. */
export const namesOtherNumber = (name: string): boolean =>
  OTHER_NUMBER.test(wordsOf(name)) && !namesPhone(name);
export const namesFax = (name: string): boolean => /fax/i.test(name);
/** `Parent phone` and `Phone 1 - Value` do, but so does `Phone carrier`: only its cells can tell. */
export const mentionsPhone = (name: string): boolean =>
  MENTIONS_PHONE.test(wordsOf(name)) && !namesOtherNumber(name) && !namesFax(name);
/** It is a phone column even while it is empty. */
export const namesPhone = (name: string): boolean =>
  ENDS_IN_PHONE.test(wordsOf(name)) && !ABOUT_A_PHONE.test(wordsOf(name));
/** These name the phone column only in a file that has no better one. */
export const mayNamePhone = (name: string): boolean =>
  /^(number|numer|numero|nummer|to)$/.test(looseName(name));
export const namesZone = (name: string): boolean => /^(timezone|tz)$/.test(looseName(name));

/** How a campaign's export begins. */
export const EXPORT_START = ['phone', 'outcome', 'attempts', 'key', 'cost'];
/** An export puts this before the name of an original column that one of its own has too. */
const INPUT_PREFIX = 'input_';

/** Our columns and then a file's own. No two share a name, so that any reader finds the one it asks for. */
export function distinctNames(ours: string[], originals: string[]): string[] {
  const taken = new Set(ours);
  const free = (name: string, index: number): string => {
    const choice =
      [name, INPUT_PREFIX + name].find((tried) => !taken.has(tried.toLowerCase())) ?? `${name}_${index + 1}`;
    taken.add(choice.toLowerCase());
    return choice;
  };
  return [...ours, ...originals.map(free)];
}

/** When an export is imported again, `{{reason}}` has to mean the operator's column, as it did before. */
export function withOriginalNames(columns: string[]): string[] {
  if (!EXPORT_START.every((name, index) => columns[index] === name)) return columns;
  const names = [...columns];
  columns.forEach((name, index) => {
    const original = name.slice(INPUT_PREFIX.length);
    const ours = name.startsWith(INPUT_PREFIX) ? columns.indexOf(original.toLowerCase()) : -1;
    if (ours > 0 && ours < index) [names[ours], names[index]] = [`last_${columns[ours]}`, original];
  });
  return names;
}
