import { format, getFormatDateInfo, getFormatFromId, isDateFormat } from 'numfmt';
import type { Workbook } from './workbook';

const DAYS_1900_TO_1904 = 1462;
const SHORT_DATE = 14;
const SHORT_DATE_AND_TIME = 22;
const DATE_PARTS: Record<string, string> = { day: 'd', month: 'm', year: 'y' };

/** Gives the number in a cell of some style as Excel shows it. */
export function numberShower(
  { formats, datesFrom1904 }: Workbook,
  country = 'US',
): (value: number, style: number) => string {
  // With its script in it, en-Latn-GB would be taken for plain en, which is American.
  const locale = `${new Intl.Locale(`und-${country}`).maximize().language}-${country}`;
  const date = shortDatePattern(locale);
  const builtIn = (id: number): string | undefined =>
    id === SHORT_DATE ? date : id === SHORT_DATE_AND_TIME ? `${date} h:mm` : getFormatFromId(id);
  const patterns = formats.map((named) => (typeof named === 'number' ? builtIn(named) : named));
  const options = { locale, throws: false };

  return (value, style) => {
    const pattern = patterns[style];
    // General would show a long phone number as 4.42079E+11, though the cell holds all of it.
    if (!pattern || /^(general|@)$/i.test(pattern)) return String(Number(value.toPrecision(15)));
    // A time or a duration is the same from any first day.
    const shift = datesFrom1904 && isDateFormat(pattern) && showsDay(pattern) ? DAYS_1900_TO_1904 : 0;
    return format(pattern, value + shift, options);
  };
}

function showsDay(pattern: string): boolean {
  const { year, month, day } = getFormatDateInfo(pattern);
  return year || month || day;
}

function shortDatePattern(locale: string): string {
  return new Intl.DateTimeFormat(locale, { calendar: 'gregory', numberingSystem: 'latn' })
    .formatToParts(new Date(2001, 1, 3))
    .map(({ type, value }) => DATE_PARTS[type]?.repeat(value.length) ?? `"${value}"`)
    .join('');
}
