const names = new Intl.DisplayNames('en', { type: 'language', languageDisplay: 'standard' });

/** `Spanish` for `es`. A campaign file may also name a language in words, which stay as they are. */
export const languageName = (tag: string): string =>
  (/^[a-z]{2,3}(-[a-z]{2})?$/i.test(tag) && names.of(tag)) || tag;
