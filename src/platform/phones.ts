/**
 * The one E.164 form of a number that has two. Mexico dropped the 1 before mobile numbers in 2019, but address books
 * and some carriers still give it.
 */
export const canonicalPhone = (e164: string): string => e164.replace(/^\+521(?=\d{10}$)/, '+52');
