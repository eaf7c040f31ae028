import { z } from 'zod';
import { ANY_PREFIX } from '../../ledger/rate-cells';
import { type PrefixRate, readRateFile } from '../../ledger/rate-file';
import { listRates, storeRates } from '../../ledger/rate-table';
import { formatUsd, parseUsd } from '../../platform/money';
import { wakeTenant } from '../../scheduler/wake';
import { flag, usd } from '../fields';
import { pageOf, pageQuery, toPage } from '../paging';
import { route } from '../route';
import { tenantIn } from './tenant-fields';

const rateReport = z.object({
  prefix: z.string().describe('Digits from the country code on, or `*` for every other number'),
  per_minute: usd,
  first_secs: z.int(),
  next_secs: z.int(),
  per_sms: usd,
  per_call: usd,
  per_transfer: usd,
  per_recorded_minute: usd,
});

const rateImport = z.object({
  rates: z.int().describe('How many the tenant has now'),
  added: z.int(),
  changed: z.int(),
  removed: z.int(),
  ignored_columns: z.array(z.string()),
  ignored_sheets: z.array(z.string()),
  left_out: z.int().describe("A deck's rows that do not apply to every call to their prefix"),
  left_out_rows: z
    .array(z.object({ line: z.int(), prefix: z.string(), reason: z.string() }))
    .describe('The first 1,000'),
  warnings: z.array(z.string()),
});

export type RateReport = z.infer<typeof rateReport>;
export type RateImport = z.infer<typeof rateImport>;

const shownPrefix = ({ prefix }: PrefixRate): string => prefix || ANY_PREFIX;

function show(rate: PrefixRate): RateReport {
  return {
    prefix: shownPrefix(rate),
    per_minute: formatUsd(rate.perMinute),
    first_secs: rate.firstSecs,
    next_secs: rate.nextSecs,
    per_sms: formatUsd(rate.perSms),
    per_call: formatUsd(rate.perCall),
    per_transfer: formatUsd(rate.perTransfer),
    per_recorded_minute: formatUsd(rate.perRecordedMinute ?? 0),
  };
}

const textPriceWarning = (free: number): string =>
  `The file has no prices for texts, so they cost what they did${free > 0 ? `, which for ${free} of its prefixes is nothing` : ''}. ` +
  'Give one with `per_sms` (or --per-sms).';

export const rateRoutes = [
  route({
    method: 'put',
    path: '/tenants/:id/rates',
    summary: "Replace a tenant's rates with those of a file",
    access: 'operator',
    takesFile: true,
    long: true,
    query: z.object({
      merge: flag.default(false).describe('Keep the prefixes that the file does not have'),
      markup: z
        .string()
        .regex(/^\d{1,4}(\.\d\d?)?%?$/, 'must be a percentage like 20 or 12.5')
        .transform(parseFloat)
        .optional()
        .describe('A percentage to add to every price in the file'),
      per_sms: usd
        .refine((text) => (parseUsd(text) ?? -1) >= 0, 'must be US dollars, like 0.008')
        .transform(parseUsd)
        .optional()
        .describe('The price of each part of a text, for a file that has none'),
      encoding: z.string().max(40).optional().describe('Of a text file; UTF-8 unless given'),
      sheet: z.string().max(100).optional().describe('Of a workbook; its first unless given'),
    }),
    reply: rateImport,
    async handle(call) {
      const id = await tenantIn(call);
      const file = await readRateFile(call.file, { ...call.query, perSms: call.query.per_sms });
      const { freeTexts, ...changes } = await storeRates(call.context.db, id, file, call.query);
      await wakeTenant(call.context, id);
      return {
        ...changes,
        ignored_columns: file.ignoredColumns,
        ignored_sheets: file.ignoredSheets,
        left_out: file.leftOut.rows,
        left_out_rows: file.leftOut.first,
        warnings: file.pricesTexts ? [] : [textPriceWarning(freeTexts)],
      };
    },
  }),
  route({
    method: 'get',
    path: '/tenants/:id/rates',
    summary: "List a tenant's rates by prefix",
    access: 'tenant',
    query: z.object(pageQuery),
    reply: pageOf(rateReport),
    async handle(call) {
      const { limit, cursor } = call.query;
      const found = await listRates(
        call.context.db,
        await tenantIn(call),
        limit + 1,
        cursor === ANY_PREFIX ? '' : cursor,
      );
      return toPage(found, limit, shownPrefix, show);
    },
  }),
];
