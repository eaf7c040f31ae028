import { Refusal } from '../platform/errors';

export const MB = 1024 * 1024;

export const MAX_LINES = 2_000_000;
export const MAX_ROW_CHARS = 64 * 1024;
export const MAX_COLUMNS = 1000;
/** Of a file as it is sent, and of a workbook's sheet once unzipped. */
export const MAX_FILE_BYTES = 1024 * MB;
/** Of a workbook's table of texts, which is held in memory while its sheet is read. */
export const MAX_SHARED_TEXT_BYTES = 128 * MB;

export const tooLarge = (what: string, mend = 'Split it into several files.'): Refusal =>
  new Refusal(`${what}. ${mend}`, 'too_large');

export const rowTooLong = (line: number): Refusal =>
  tooLarge(
    `Line ${line} has more than ${MAX_ROW_CHARS} characters or ${MAX_COLUMNS} columns`,
    'Shorten it, or look there for a quote that is never closed.',
  );
