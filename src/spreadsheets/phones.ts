import { type CountryCode, parsePhoneNumberFromString } from 'libphonenumber-js/max';

export type PhoneReading = { phone: string } | { refusal: string };

/** A number as someone typed it, in E.164, or the reason why it cannot be called. Nothing is guessed. */
export function readPhone(text: string, country: CountryCode | undefined): PhoneReading {
  const reading = locatePhone(text, country);
  return 'phone' in reading ? { phone: reading.phone } : reading;
}

/** The same with the number's own country, which satellite and other worldwide numbers lack. */
export function locatePhone(
  text: string,
  country: CountryCode | undefined,
): { phone: string; country: CountryCode | undefined } | { refusal: string } {
  const typed = text
    // Invisible direction marks come along when a number is copied from an address book.
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
    .trim()
    // An export guards its numbers with an apostrophe, and a column of floats ends them in .0.
    .replace(/^('|tel:)/i, '')
    .replace(/^(\+?\d{7,})[.,]0+$/, '$1')
    .replace(/^\(\+/, '+(');
  if (!typed) return { refusal: 'the phone number is empty' };
  if (/^\+?\d([.,]\d+)?e\+?\d+$/i.test(typed)) {
    return { refusal: 'a spreadsheet has rounded this number; format the column as text and enter it again' };
  }
  const number = parsePhoneNumberFromString(typed, { defaultCountry: country, extract: false });
  if (!number && !country && /^[\d(]/.test(typed))
    return { refusal: 'the number has no + and country code, and no country is set' };
  // With the full metadata, a number is valid exactly when it has a type.
  const type = number?.getType();
  if (!number || !type) return { refusal: 'not a valid phone number' };
  if (type === 'PREMIUM_RATE') return { refusal: 'a premium-rate number' };
  if (number.ext) return { refusal: 'the number has an extension, which cannot be dialed' };
  return { phone: number.number, country: number.country };
}

/** The country of an E.164 number. */
export function countryOf(phone: string): CountryCode | undefined {
  return parsePhoneNumberFromString(phone)?.country;
}
