import { memoized } from '../platform/memoized';

/** Lists name a language in itself, or in one of these. */
const NAMED_IN = ['en', 'es', 'fr', 'de', 'it', 'nl', 'pl', 'pt'];
const OTHER_NAMES = { castellano: 'es', mandarin: 'zh', cantonese: 'yue', tagalog: 'fil', farsi: 'fa' };

const plain = (name: string): string => name.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase().trim();

const namesIn = memoized(
  (language: string) => new Intl.DisplayNames(language, { type: 'language', fallback: 'none' }),
);

/** `Spanish` for `es`. Undefined if the tag is no language's. */
export const languageName = (tag: string): string | undefined => namesIn('en').of(tag);

let tagsByName: Map<string, string> | undefined;

function allNames(): Map<string, string> {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const tags = Intl.getCanonicalLocales(letters.flatMap((a) => letters.map((b) => a + b))).filter(
    languageName,
  );
  const names = [...tags, 'yue', 'hmn'].flatMap((tag) =>
    [tag, ...NAMED_IN].map((language) => [plain(namesIn(language).of(tag) ?? tag), tag] as const),
  );
  return new Map([...names, ...Object.entries(OTHER_NAMES)]);
}

/** The tag of the language that `es`, `spa`, `es_mx`, `Spanish` or `Español (México)` names. */
export const languageTag = memoized((name: string): string | undefined => {
  const written = plain(name.replace(/\(.*/, '')).replace('_', '-');
  const [tag] = /^[a-z]{2,3}(-([a-z]{2}|\d{3}))?$/.test(written) ? Intl.getCanonicalLocales(written) : [];
  return tag && languageName(tag) ? tag : (tagsByName ??= allNames()).get(written);
});

/** `es` for `es-MX`. */
export const baseOf = (tag: string): string => tag.split('-')[0] ?? tag;
