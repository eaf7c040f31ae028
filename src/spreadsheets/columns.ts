const PHONE_WORDS =
  'phone|telephone|tel|mobile|mob|cell|cellular|msisdn|e164|telefon|telefonu|telefono|telefone|telefoon|' +
  'movil|celular|cellulare|portable|handy|mobil|komorka|rufnummer';
const PHONE_NAME = new RegExp(
  `^((contact|customer|patient|home|work|primary|main|nr|numer|numerode)?(${PHONE_WORDS}){1,2}` +
    '(number|num|no|nr|nummer)?\\d?|contact(number|no))$',
);

/** A column's name without its case, accents, spaces and punctuation. */
export const looseName = (name: string): string =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

export const namesPhone = (name: string): boolean => PHONE_NAME.test(looseName(name));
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
