import { getCountries } from 'libphonenumber-js/max';
import { readPhone } from '../spreadsheets/phones';
import type { Db } from '../platform/db';
import { Refusal } from '../platform/errors';
import { search } from '../platform/search';

const FEWEST_DIGITS = 4;
const FEWEST_OF_A_WHOLE_NUMBER = 7;
const SHORT_CODE = /^\d{3,8}$/;
const MOST_MATCHES = 1000;

/** Where each list keeps the other party's number. */
const COLUMNS = { calls: 'phone', messages: 'from_phone', outgoing_texts: 'to_phone', do_not_call: 'phone' };

export interface PhoneSearch {
  among: keyof typeof COLUMNS;
  /** Null for all of them. */
  tenantId: string | null;
  /** A number in any usual spelling, or its last digits. */
  typed: string | undefined;
}

/** Every E.164 number that someone may mean. A search, unlike a dial, can afford to try each country. */
export function numbersMeantBy(text: string): string[] {
  const digits = text.replace(/\D/g, '');
  if (digits.length < FEWEST_OF_A_WHOLE_NUMBER) return [];
  const countries = text.includes('+') ? [undefined] : getCountries();
  const read = countries.map((country) => readPhone(text, country));
  return [
    ...new Set([`+${digits}`, ...read.flatMap((reading) => ('phone' in reading ? reading.phone : []))]),
  ];
}

/** The same for texts, which may also come from a short code. */
export const textersMeantBy = (text: string): string[] => [
  ...(SHORT_CODE.test(text) ? [text] : []),
  ...numbersMeantBy(text),
];

/** The numbers that a search keeps a list to, if it is one. */
export async function numbersFor(
  db: Db,
  { among, tenantId, typed }: PhoneSearch,
): Promise<string[] | undefined> {
  if (!typed) return undefined;
  const digits = typed.replace(/\D/g, '');
  const whole = among === 'calls' ? numbersMeantBy(typed) : textersMeantBy(typed);
  if (digits.length < FEWEST_DIGITS && whole.length === 0)
    throw new Refusal(
      `To search by phone, give the whole number, or its last ${FEWEST_DIGITS} digits or more.`,
    );
  const isPart = digits.length >= FEWEST_DIGITS && !typed.includes('+');
  const ending = isPart ? await numbersEndingIn(db, among, tenantId, digits) : [];
  return [...new Set([...whole, ...ending])];
}

async function numbersEndingIn(
  db: Db,
  table: PhoneSearch['among'],
  tenantId: string | null,
  digits: string,
): Promise<string[]> {
  const backwards = `reverse(${COLUMNS[table]} COLLATE "C")`;
  // The colon follows the nine, so the range holds all that begins with these digits. An erased number's token is no match.
  const found = await search<{ phone: string }>(
    db,
    `SELECT DISTINCT ON (${backwards}) ${COLUMNS[table]} AS phone FROM ${table}
     WHERE ${backwards} >= reverse($1) AND ${backwards} < reverse($1) || ':' AND ${backwards} ~ '^[0-9]+[+]?$'
       AND ($2::text IS NULL OR tenant_id = $2)
     ORDER BY ${backwards} LIMIT ${MOST_MATCHES + 1}`,
    [digits, tenantId],
  );
  if (found.length > MOST_MATCHES)
    throw new Refusal(`Over ${MOST_MATCHES} numbers end in ${digits}. Give more digits.`);
  return found.map(({ phone }) => phone);
}
