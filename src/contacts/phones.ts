import { type CountryCode, parsePhoneNumberFromString } from 'libphonenumber-js/max';

export type PhoneReading = { phone: string } | { refusal: string };

/** A number as someone typed it, in E.164, or the reason why it cannot be called. Nothing is guessed. */
export function readPhone(text: string, country: CountryCode | undefined): PhoneReading {
  // An export guards its numbers with an apostrophe, so that spreadsheets keep them as text.
  const typed = text.trim().replace(/^'/, '');
  if (!typed) return { refusal: 'the phone number is empty' };
  if (/^\d([.,]\d+)?e\+?\d+$/i.test(typed)) {
    return { refusal: 'a spreadsheet has rounded this number; format the column as text and enter it again' };
  }
  const number = parsePhoneNumberFromString(typed, { defaultCountry: country, extract: false });
  if (!number && !country && !typed.startsWith('+'))
    return { refusal: 'the number has no + and country code, and no country is set' };
  if (!number?.isValid()) return { refusal: 'not a valid phone number' };
  if (number.getType() === 'PREMIUM_RATE') return { refusal: 'a premium-rate number' };
  return { phone: number.number };
}
