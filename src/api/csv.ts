import { once } from 'node:events';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type Options, stringify } from 'csv-stringify';
import type { Response } from 'express';

const NEGATIVE_AMOUNT = /^-\d+(\.\d+)?$/;

/** A cell that a spreadsheet would run, a phone number included, gets an apostrophe in front. */
const FOR_SPREADSHEETS: Options = {
  escape_formulas: true,
  // Some spreadsheets also split at these.
  quoted_match: /[;\t]/,
  cast: {
    string: (value) => (NEGATIVE_AMOUNT.test(value) ? { value, escape_formulas: false } : value),
    date: (date) => date.toISOString(),
    boolean: String,
  },
};

export async function sendCsv(response: Response, cells: AsyncIterable<unknown[]>): Promise<void> {
  const rows = Readable.from(cells);
  // Until the first row, a failure can still be answered as a problem.
  await once(rows, 'readable');
  await pipeline(rows, stringify(FOR_SPREADSHEETS), response.attachment().type('csv'));
}
