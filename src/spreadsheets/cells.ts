// What a cell's text is, whatever its column.

const DIGIT_RUN = /(\p{Nd}[\s\p{Pd}\p{Cf}()./]{0,3}){7}|\d[.,]\d{1,14}e\+\d|\d(,\d{3}){3}/iu;
/** Dates, spans of years and times of day, unless they are part of a longer number. */
const CALENDAR =
  /(?<![\d./-])(\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-](\d{4}|\d\d)|(19|20)\d\d ?[–/-] ?(19|20)\d\d|\d\d?(:\d\d){1,2}(\.\d+)?)(?![./-]?\d)/g;

/** Somewhere in it is what may be a phone number, valid or not. */
export const holdsNumber = (cell = ''): boolean =>
  DIGIT_RUN.test(cell) && DIGIT_RUN.test(cell.replace(CALENDAR, ','));

/** It is such a number and nothing else. */
export const isBareNumber = (cell = ''): boolean =>
  /^['+(\p{Cf}]*(\d[\s\p{Pd}\p{Cf}()./]*){7,17}$/u.test(cell) && holdsNumber(cell);

/** Errors of Excel in any language (#N/A, #REF!, #¡VALOR!), of LibreOffice, and a column too narrow for its value. */
const SPREADSHEET_ERROR =
  /^(#[¡¿]?[\p{L}_][\p{L}_ ./0]{1,20}[!?]|#(N\/[ADB]|N\.[ABD]\.?|NV|I\/T|Н\/Д|NOMBRE|ERROR|GETTING_DATA)|#{3,}|Err:\d{3})$/iu;
/** How databases and scripts export a missing value. Case matters: Null is a surname, and Nan a first name. */
const NO_VALUE = new Set([
  'NULL',
  'null',
  '(null)',
  '<null>',
  '[NULL]',
  '\\N',
  'NaN',
  'NaT',
  '<NA>',
  'N/A',
  'n/a',
  'undefined',
]);

/** The cell, or nothing if it only says that its value is missing. */
export const valueOf = (cell: string): string =>
  NO_VALUE.has(cell) || ((cell[0] === '#' || cell[0] === 'E') && SPREADSHEET_ERROR.test(cell)) ? '' : cell;
