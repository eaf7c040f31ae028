import { parseXml } from '@rgrove/parse-xml';
import escapeMarkup from 'escape-html';
import { errorMessage } from '../platform/errors';

const PLACEHOLDER = /\{\{([^{}|]*)(?:\|([^{}]*))?\}\}/g;

export interface Placeholder {
  name: string;
  hasDefault: boolean;
  fallback?: string | undefined;
}

/** The value of each of a row's columns, by its key. */
export type Values = (column: string) => string;

/** Column names are matched without regard to case or surrounding space. */
export const columnKey = (name: string): string => name.trim().toLowerCase();

export const isSsml = (template: string): boolean => /^<speak[\s>]/.test(template);

export function placeholdersIn(template: string): Placeholder[] {
  return [...template.matchAll(PLACEHOLDER)].map(([, name = '', fallback]) => ({
    name: columnKey(name),
    hasDefault: fallback !== undefined,
    fallback: fallback?.trim(),
  }));
}

/** Fills `{{column}}` and `{{column|default}}`. Values are never read as templates or as markup. */
export function fill(template: string, valueOf: Values): string {
  const asText = isSsml(template) ? asXmlText : String;
  return template.replace(
    PLACEHOLDER,
    (_match, name: string, fallback?: string) => asText(valueOf(columnKey(name))) || (fallback ?? '').trim(),
  );
}

// XML has no way to write most control characters.
export const asXmlText = (value: string): string =>
  escapeMarkup(value.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' '));

/** What is wrong with a template, whatever its values will be. */
export function templateProblem(template: string): string | undefined {
  const bare = template.replace(PLACEHOLDER, '');
  if (/\{\{|\}\}/.test(bare) || placeholdersIn(template).some(({ name }) => !name))
    return 'has a broken placeholder; write {{column}} or {{column|default}}';
  if (!isSsml(template))
    return /<\/\w[\w:-]*>|<\w[^<>]*\/>/.test(bare)
      ? 'has tags that would be read aloud; put SSML inside <speak> and </speak>'
      : undefined;
  if (/<[^>]*\{\{/.test(template)) return 'has a value inside an SSML tag; values can only be spoken text';
  try {
    parseXml(fill(template, () => ''));
    return undefined;
  } catch (error) {
    return `is not well-formed SSML: ${errorMessage(error).split('\n')[0]}`;
  }
}
