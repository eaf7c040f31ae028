import { z } from 'zod';
import { baseOf, languageTag } from './language-names';
import { fill, placeholdersIn, type Values } from './template';

// Any prompt or text may be written once, or once for each language.

export type ByLanguage<Words> = Words | Record<string, Words>;

/** A campaign's `language`: one language, or a column with a default, like `{{language|en}}`. */
export interface Spoken {
  language?: string | undefined;
}

export const LANGUAGE_FORMS = 'or one for each language, like {en: ..., es: ...}';
const MOST_LANGUAGES = 30;
const LONGEST_NAME = 40;

export const inEachLanguage = <Words extends z.ZodType>(words: Words): z.ZodRecord<z.ZodString, Words> =>
  z
    .record(z.string().max(LONGEST_NAME).refine(languageTag), words)
    .refine((map) => Object.keys(map).length > 0, 'is empty')
    .refine(
      (map) => Object.keys(map).length <= MOST_LANGUAGES,
      `can have ${MOST_LANGUAGES} languages at most`,
    );

/** The schema of a text that may be a map by language. */
export const byLanguage = <Words extends z.ZodType<string>>(
  words: Words,
  what = 'text',
): z.ZodUnion<readonly [Words, z.ZodRecord<z.ZodString, Words>]> =>
  z.union([words, inEachLanguage(words)], {
    error: ({ input }) => (input === undefined ? 'is required' : `must be ${what}, ${LANGUAGE_FORMS}`),
  });

/** Audio is an object too, and always has its length. */
const isMap = <Words>(written: ByLanguage<Words>): written is Record<string, Words> =>
  typeof written === 'object' && written !== null && !('secs' in written);

/** Each wording, with its language as it was written, if it has one. */
export const wordingsIn = <Words>(
  written: ByLanguage<Words>,
): [language: string | undefined, words: Words][] =>
  isMap(written) ? Object.entries(written) : [[undefined, written]];

export function mapWordings<Words>(
  written: ByLanguage<Words>,
  field: string,
  replace: (words: Words, field: string) => Words,
): ByLanguage<Words> {
  if (!isMap(written)) return replace(written, field);
  return Object.fromEntries(
    Object.entries(written).map(([name, words]) => [name, replace(words, `${field}.${name}`)]),
  );
}

export const defaultLanguage = ({ language = '' }: Spoken): string =>
  languageTag(fill(language, () => '')) ?? 'en';

/** The language that a row asks for, whether or not the campaign has it. Undefined if its cell names none. */
export function languageAskedBy(campaign: Spoken, values: Values): string | undefined {
  const named = fill(campaign.language ?? '', values).slice(0, LONGEST_NAME);
  return named.trim() ? languageTag(named) : defaultLanguage(campaign);
}

export interface Wording<Words> {
  words: Words;
  /** The tag of the language that they are in. */
  language: string;
}

/** A map's words for this language: of its own region, else of none, else of any. */
export function wordingIn<Words>(written: ByLanguage<Words>, language: string): Wording<Words> | undefined {
  const kin = wordingsIn(written)
    .map(([name = '', words]) => ({ words, language: languageTag(name) ?? '' }))
    .filter((wording) => baseOf(wording.language) === baseOf(language));
  const found =
    [language, baseOf(language)].flatMap((tag) => kin.filter((one) => one.language === tag))[0] ?? kin[0];
  return found && (found.language.includes('-') ? found : { ...found, language });
}

/** A text such as `{{message}}` has no words of its own, so it is in whatever language its row is. */
const isAllValues = (words: unknown): boolean =>
  typeof words === 'string' &&
  placeholdersIn(words).length > 0 &&
  !/\p{L}/u.test(words.replace(/\{\{.*?\}\}/g, ''));

/** The words that a row gets: those in its language, or else the default's. */
export function wordingFor<Words>(
  campaign: Spoken,
  written: ByLanguage<Words>,
  values: Values,
): Wording<Words> {
  const usual = defaultLanguage(campaign);
  const asked = languageAskedBy(campaign, values) ?? usual;
  const language = asked === baseOf(usual) ? usual : asked;
  if (!isMap(written)) {
    const fits = isAllValues(written) || baseOf(language) === baseOf(usual);
    return { words: written, language: fits ? language : usual };
  }
  const found = wordingIn(written, language) ?? wordingIn(written, usual);
  return found ?? { words: Object.values(written)[0] as Words, language: usual };
}

/** A text as one row gets it: in its language, with its values filled in. */
export const textFor = (campaign: Spoken, written: ByLanguage<string>, values: Values): string =>
  fill(wordingFor(campaign, written, values).words, values);

/** What is wrong with a map by language, given the campaign's `language`. */
export function wordingProblem(campaign: Spoken, written: ByLanguage<unknown>): string | undefined {
  if (!isMap(written)) return undefined;
  const tags = Object.keys(written).map(languageTag);
  if (new Set(tags).size < tags.length) return 'has one language twice';
  if (!campaign.language)
    return "is written by language, so say which column has each row's: language: '{{language|en}}'";
  const usual = defaultLanguage(campaign);
  return wordingIn(written, usual) ? undefined : `needs words in the default language, ${usual}`;
}
