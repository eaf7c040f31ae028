import { Refusal } from '../platform/errors';

export const MB = 1024 * 1024;

export const MAX_LINES = 2_000_000;
/** Of a do-not-call file, which may be a national registry. */
export const MAX_REGISTRY_LINES = 30_000_000;
export const MAX_ROW_CHARS = 64 * 1024;
export const MAX_COLUMNS = 1000;
/** Of a file as it is sent, and of a workbook's sheets once unzipped. */
export const MAX_FILE_BYTES = 1024 * MB;
/** Of rows given as JSON, which are held in memory. */
export const MAX_JSON_BYTES = 64 * MB;
/** Of a workbook's table of texts, which is held in memory while its sheet is read. */
export const MAX_SHARED_TEXT_BYTES = 128 * MB;
/** Ordinary workbooks unzip to between 5 and 30 times their size. */
export const MAX_UNZIP_RATIO = 200;
/** Excel nests a workbook's XML about ten deep. */
export const MAX_XML_DEPTH = 64;
export const MAX_MERGED_RANGES = 500_000;

export const tooLarge = (what: string, mend = 'Split it into several files.'): Refusal =>
  new Refusal(`${what}. ${mend}`, 'too_large');

export const rowTooLong = (line: number): Refusal =>
  tooLarge(
    `Line ${line} has more than ${MAX_ROW_CHARS} characters or ${MAX_COLUMNS} columns`,
    'Shorten it, or look there for a quote that is never closed.',
  );
