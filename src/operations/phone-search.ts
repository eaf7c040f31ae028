import { getCountries } from 'libphonenumber-js/max';
import { readPhone } from '../spreadsheets/phones';
import { Refusal } from '../platform/errors';

const FEWEST_DIGITS = 7;

/** Every E.164 number that someone may mean. A search, unlike a dial, can afford to try each country. */
export function numbersMeantBy(text: string): string[] {
  const digits = text.replace(/\D/g, '');
  if (digits.length < FEWEST_DIGITS)
    throw new Refusal('To search by phone, give the whole number, like +12025550143 or (202) 555-0143.');
  const countries = text.includes('+') ? [undefined] : getCountries();
  const read = countries.map((country) => readPhone(text, country));
  return [
    ...new Set([`+${digits}`, ...read.flatMap((reading) => ('phone' in reading ? reading.phone : []))]),
  ];
}

/** The same for texts, which may also come from a short code. */
export function textersMeantBy(text: string): string[] {
  if (!/^\d{3,8}$/.test(text)) return numbersMeantBy(text);
  return text.length < FEWEST_DIGITS ? [text] : [text, ...numbersMeantBy(text)];
}
