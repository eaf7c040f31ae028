import { type CountryCode, parsePhoneNumberFromString, type PhoneNumber } from 'libphonenumber-js/max';
import { canonicalPhone } from '../platform/phones';

export type PhoneReading = { phone: string } | { refusal: string };

/** A number as someone typed it, in E.164, or the reason why it cannot be called. Nothing is guessed. */
export function readPhone(text: string, country: CountryCode | undefined): PhoneReading {
  const reading = locatePhone(text, country);
  return 'phone' in reading ? { phone: reading.phone } : reading;
}

type Located = { phone: string; country: CountryCode | undefined } | { refusal: string };

const PLAIN_NORTH_AMERICAN = /^(\+1|1?)[ .-]?\(?([2-9]\d\d)\)?[ .-]?(\d{3})[ .-]?(\d{4})$/;
const BY_EXCHANGE = [undefined, 'US', 'CA'] as const;
/** For each area code and exchange that has been found valid, its country's place in BY_EXCHANGE. */
const exchanges = new Uint8Array(1_000_000);

/** The same with the number's own country, which satellite and other worldwide numbers lack. */
export function locatePhone(text: string, country: CountryCode | undefined): Located {
  // In the US and Canada the first six digits decide, so a long list seldom needs the library, which is slow.
  const [, code, area, exchange, line] = PLAIN_NORTH_AMERICAN.exec(text) ?? [];
  if (!area || (code !== '+1' && country !== 'US' && country !== 'CA')) return parsePhone(text, country);
  const [phone, stem] = [`+1${area}${exchange}${line}`, Number(area) * 1000 + Number(exchange)];
  const known = BY_EXCHANGE[exchanges[stem] ?? 0];
  if (known) return { phone, country: known };
  const located = parsePhone(phone, undefined);
  if ('phone' in located) exchanges[stem] = located.country === 'US' ? 1 : located.country === 'CA' ? 2 : 0;
  return located;
}

function parsePhone(text: string, country: CountryCode | undefined): Located {
  const typed = text
    // Invisible direction marks come along when a number is copied from an address book.
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
    .trim()
    // An export guards its numbers with an apostrophe, and a column of floats ends them in .0.
    .replace(/^('|tel:)/i, '')
    .replace(/^(\+?\d{7,})[.,]0+$/, '$1')
    .replace(/^\d{1,3}(,\d{3}){3,4}$/, (thousands) => thousands.replaceAll(',', ''))
    .replace(/^\(\+/, '+(');
  if (!typed) return { refusal: 'the phone number is empty' };
  if (/^\+?\d([.,]\d+)?e\+?\d+$/i.test(typed)) {
    return { refusal: 'a spreadsheet has rounded this number; format the column as text and enter it again' };
  }
  const parsed = parsePhoneNumberFromString(typed, { defaultCountry: country, extract: false });
  const number =
    parsed?.countryCallingCode === '52' && !parsed.ext ? withoutOldPrefix(parsed.number) : parsed;
  if (!number && !country && /^[\d(]/.test(typed))
    return { refusal: 'the number has no + and country code, and no country is set' };
  // With the full metadata, a number is valid exactly when it has a type.
  const type = number?.getType();
  if (!number || !type) return { refusal: 'not a valid phone number' };
  if (type === 'PREMIUM_RATE') return { refusal: 'a premium-rate number' };
  if (number.ext) return { refusal: 'the number has an extension, which cannot be dialed' };
  return { phone: number.number, country: number.country };
}

/** Within Mexico, numbers were dialed with 01, 044 or 045 in front. */
const withoutOldPrefix = (e164: string): PhoneNumber | undefined =>
  parsePhoneNumberFromString(canonicalPhone(e164.replace(/^\+52(521|01|04[45])(?=\d{10}$)/, '+52')));

/** The country of an E.164 number. */
export function countryOf(phone: string): CountryCode | undefined {
  return parsePhoneNumberFromString(phone)?.country;
}
