import { parsePhoneNumberFromString } from 'libphonenumber-js/max';

/** What people put between digits, also as it stands in a URL. */
const GAP = '(?:[- ()./\\u00a0\\u2010-\\u2015]|%2[089]){0,3}';

/**
 * A regular expression, for Postgres and for JavaScript, that finds a number in a text in any usual spelling, but not as
 * part of a longer one. Its first group is what stands before the number.
 */
export function mentionOf(phone: string): string {
  const parsed = parsePhoneNumberFromString(phone);
  const [code, national] = [
    parsed?.countryCallingCode ?? '',
    parsed?.nationalNumber ?? phone.replace(/\D/g, ''),
  ];
  // A trunk prefix is mostly 0. Hungary has 06, Russia 8, and Mexico had 1, 01, 044 and 045.
  const trunk = `(?:(?:${{ 7: '8', 36: '06', 52: '0?1|04[45]' }[code] ?? '0'})${GAP})?`;
  return `(^|\\D|%2[08])(?:(?:\\+|00|011)?${GAP}${code}${GAP})?${trunk}${[...national].join(GAP)}(?!\\d)`;
}
