export const CALLER_ID = '+12025550100';

const AREA_CODES = [
  202, 212, 215, 216, 301, 305, 313, 315, 404, 407, 410, 412, 413, 414, 415, 503, 504, 510, 512, 513,
];

/** The nth fictional number, from 555-0101 to 555-0198 of one area code after another. */
export function phone(n: number) {
  return `+1${AREA_CODES[Math.floor(n / 98)]}5550${101 + (n % 98)}`;
}

export const phones = (count: number, first = 0) =>
  Array.from({ length: count }, (_none, n) => phone(first + n));
